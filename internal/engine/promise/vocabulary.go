package promise

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/org/checkpoint-action/internal/engine/words"
)

// concept is a set of meanings that a phrase can have.
type concept uint64

const (
	create      concept = 1 << iota
	change              // edits what exists
	remove              // makes its direct object go away
	rename              // the old name goes, the new one comes
	move                // takes something from one place to another
	replace             // puts something else in a thing's place
	run                 // an act that may leave no trace in the tree
	check               // looks at something, and may or may not change it
	wire                // connects code to its callers
	refactor            // rearranges code
	finish              // gives a skeleton its code
	use                 // what follows is called or shown
	chore               // an act that never leaves a trace
	ritual              // what is run or looked at by hand
	passes              // says that tests pass
	cite                // what it introduces is only mentioned
	substitute          // introduces where the work went instead
	negate              // the clause says what not to do
	to                  // introduces the new name or place
	into                // introduces what something is added to
	in                  // introduces where the work is
	within              // follows the place that the work is in
	or                  // joins alternatives
	conjunction         // joins two verbs
	article             // opens a noun phrase
	every               // leaves no case out
	except              // leaves a case out
	usages              // stands for the places that name a thing, and not for the thing
	optional            // the work may have been left out
	condition           // opens a clause that says when
	needed              // ends one that makes the work optional
	filler              // may stand between a verb and its direct object
	unit                // a noun that makes the name beside it a piece of code
	member              // a noun that makes the name beside it a part of other code
	route               // a noun for what a server answers
	dependency          // speaks of other people's packages
	dropped             // as a note, says that the task was not done
	later               // puts work off
	skeleton            // asks for bodies that do nothing
	simulates           // asks for made-up results
	declares            // asks for names without bodies
	adds                // puts something in a place, which "to" may then give
	implements          // asks for a body
	keeps               // behaviour is meant to stay
	lookalike           // only holds a word of another concept, as "placeholder text" does
	test                // speaks of tests
	asserts             // as a verb, asks for a test
	skip                // speaks of switching tests off
	document            // prose or comments are the work
	comments            // the documentation that is asked for stands in the code
	apparatus           // after "test", says that it is tooling which is meant
	idle                // asks for a body that does nothing, wherever it stands
	files               // as a label, introduces the task's files
	aside               // as a label, introduces a remark
	english             // marks every phrase of that language

	verbs = create | change | remove | rename | move | replace | run | check | wire | refactor | finish
)

// topics names the concepts, in their order, as the files in vocabulary/ do.
var topics = strings.Fields(`create change remove rename move replace run check wire refactor finish use chore ritual passes cite substitute negate
	to into in within or conjunction article every except usages optional condition needed filler unit member route dependency dropped later skeleton simulates declares adds implements keeps
	lookalike test asserts skip document comments apparatus idle files aside`)

func (c concept) has(other concept) bool { return c&other != 0 }

//go:embed vocabulary/*.txt
var vocabularyFiles embed.FS

type phrase struct {
	text    string
	isStart bool // matches any word that starts so
	meaning concept
}

// vocabulary holds every language's phrases by their first character. A task
// does not say which language it is in, and often mixes two.
var vocabulary = sync.OnceValue(func() map[rune][]phrase {
	phrases := map[rune][]phrase{}
	paths, _ := fs.Glob(vocabularyFiles, "vocabulary/*.txt") // embedded, so neither can fail
	for _, name := range paths {
		data, _ := vocabularyFiles.ReadFile(name)
		for topic, list := range words.ParseVocabulary(string(data)) {
			meaning := concept(1) << slices.Index(topics, topic)
			if name == "vocabulary/en.txt" {
				meaning |= english
			}
			for _, text := range list {
				text, isStart := strings.CutSuffix(text, "*")
				first, _ := utf8.DecodeRuneInString(text)
				phrases[first] = append(phrases[first], phrase{text, isStart, meaning})
			}
		}
	}
	return phrases
})

// LoadVocabulary does ahead of time what the first [Reader.Read] would have to.
func LoadVocabulary() {
	vocabulary()
	plain()
}

// phraseAt finds the longest phrase that starts the text, and all that it means.
func phraseAt(text string) (meaning concept, length int) {
	const longestPhrase = 64
	window := strings.ToLower(text[:min(len(text), longestPhrase)])
	first, _ := utf8.DecodeRuneInString(window)
	for _, candidate := range vocabulary()[first] {
		if !strings.HasPrefix(window, candidate.text) {
			continue
		}
		end := len(candidate.text)
		if !words.IsUnspaced(first) {
			rest := wordLength(window[end:])
			if rest > 0 && !candidate.isStart {
				continue
			}
			end += rest
		}
		if end > length {
			meaning, length = 0, end
		}
		if end == length {
			meaning |= candidate.meaning
		}
	}
	return meaning, min(length, len(text))
}

// wordLength is how far the word goes on that the text starts with.
func wordLength(text string) int {
	end := strings.IndexFunc(text, func(char rune) bool {
		return !unicode.IsLetter(char) && !unicode.IsDigit(char) && char != '_' && char != '-' || words.IsUnspaced(char)
	})
	if end < 0 {
		return len(text)
	}
	return end
}

// meaningOf is what the text means where it is one whole phrase.
func meaningOf(text string) concept {
	if meaning, length := phraseAt(text); length == len(text) {
		return meaning
	}
	return 0
}
