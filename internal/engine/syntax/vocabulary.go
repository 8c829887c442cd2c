package syntax

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/org/checkpoint-action/internal/engine/words"
)

// topic names a section of vocabulary.txt, which explains each.
type topic string

const (
	notImplemented     topic = "not implemented"
	notImplementedName topic = "not implemented, as a name"
	unfinishedMessage  topic = "unfinished message"
	confession         topic = "confession"
	hedge              topic = "hedge"
	pretence           topic = "pretence"
	standIn            topic = "stand-in"
	standInLabel       topic = "stand-in label"
	fallbackView       topic = "fallback view"
	forNow             topic = "for now"
	putOff             topic = "put off"
	toBeAdded          topic = "to be added"
	progressName       topic = "progress name"
	sendingName        topic = "sending name"
	awaited            topic = "awaited"
	wavedThrough       topic = "waved through"
	promiseToUsers     topic = "promise to users"
	noticeName         topic = "notice name"
	later              topic = "later"
	refinement         topic = "refinement"
	noOp               topic = "no-op"
	explanation        topic = "explanation"
	forSubclasses      topic = "for subclasses"
	unsupported        topic = "unsupported"
	markerName         topic = "marker name"
	refusalName        topic = "refusal name"
	optionalOperation  topic = "optional operation"
	baseDescription    topic = "base description"
	trace              topic = "trace"
	alarm              topic = "alarm"
	smokeTest          topic = "smoke test"
	baseName           topic = "base name"
	doubleName         topic = "double name"
	doubleType         topic = "double type"
	lifecycleName      topic = "lifecycle name"
	doubleFile         topic = "double file"
	errorMaker         topic = "error maker"
	factoryName        topic = "factory name"
	frameworkBase      topic = "framework base"
	imitationName      topic = "imitation name"
	generatedName      topic = "generated name"
	routerName         topic = "router name"
	routerType         topic = "router type"
	prefixName         topic = "prefix name"
	toCome             topic = "to come"
	earlierCode        topic = "earlier code"
	codeNoun           topic = "code noun"
	leftAsItWas        topic = "left as it was"
	readingName        topic = "reading name"
	actionName         topic = "action name"
	collectingName     topic = "collecting name"
	checkingName       topic = "checking name"
	timingName         topic = "timing name"
	identifierName     topic = "identifier name"
	hookName           topic = "hook name"
	listenerName       topic = "listener name"
	migrationName      topic = "migration name"
	outputName         topic = "output name"
	outputOwner        topic = "output owner"
	predicateName      topic = "predicate name"
	reactionName       topic = "reaction name"
	sampleData         topic = "sample data"
	sampleName         topic = "sample name"
)

//go:embed vocabulary.txt
var vocabularyText string

// vocabulary holds each phrase in the form in which it would occur in a [prose].
var vocabulary = sync.OnceValue(func() map[topic][]string {
	phrases := map[topic][]string{}
	for name, list := range words.ParseVocabulary(vocabularyText) {
		for _, phrase := range list {
			phrases[topic(name)] = append(phrases[topic(name)], searchForm(phrase))
		}
	}
	return phrases
})

func searchForm(phrase string) string {
	if strings.ContainsFunc(phrase, words.IsUnspaced) {
		return phrase
	}
	if stem, ok := strings.CutSuffix(phrase, "*"); ok {
		return " " + stem
	}
	return " " + phrase + " "
}

// prose is text in lower case, with one space around each word and each clause between ^ and $.
type prose string

func proseOf(text string) prose {
	var b strings.Builder
	b.WriteString(" ^ ")
	inWord, inClause, wasUnspaced := false, false, false
	for _, r := range text {
		isLetter := unicode.IsLetter(r) || unicode.IsDigit(r)
		if r == '\'' || r == '’' {
			continue
		}
		if inWord && (!isLetter || words.IsUnspaced(r) != wasUnspaced) {
			b.WriteByte(' ')
		}
		switch inWord, wasUnspaced = isLetter, words.IsUnspaced(r); {
		case isLetter:
			b.WriteRune(unicode.ToLower(r))
			inClause = true
		case inClause && strings.ContainsRune(".;()[]\n—。（）", r):
			b.WriteString("$ ^ ")
			inClause = false
		}
	}
	if inWord {
		b.WriteByte(' ')
	}
	return prose(b.String() + "$ ")
}

// nameProse reads an identifier as words: "parseHTTPDate" as "parse http date".
func nameProse(name string) prose {
	var b strings.Builder
	b.WriteString(" ^ ")
	for word := range words.Each(name[:min(len(name), maxMessageBytes)]) {
		b.WriteString(strings.ToLower(word))
		b.WriteByte(' ')
	}
	b.WriteString("$ ")
	return prose(b.String())
}

func (p prose) firstWord() string { return firstName(string(p)) }

func says(t topic, p prose) bool { return saysApartFrom(t, p, "") }

// phraseIndex groups a topic's phrases by the byte after their leading space, so that a text is read once.
type phraseIndex struct {
	spaced   [256][]string
	unspaced []string
}

// phraseIndexes makes each on first use, since one change asks about few of the topics.
var phraseIndexes = sync.OnceValue(func() map[topic]func() *phraseIndex {
	indexes := map[topic]func() *phraseIndex{}
	for t, phrases := range vocabulary() {
		indexes[t] = sync.OnceValue(func() *phraseIndex { return indexPhrases(phrases) })
	}
	return indexes
})

func indexPhrases(phrases []string) *phraseIndex {
	index := &phraseIndex{}
	for _, phrase := range phrases {
		if phrase[0] == ' ' {
			index.spaced[phrase[1]] = append(index.spaced[phrase[1]], phrase)
		} else {
			index.unspaced = append(index.unspaced, phrase)
		}
	}
	return index
}

// saysApartFrom is like says, but is false when the phrase's first word belongs to the subject.
func saysApartFrom(t topic, p, subject prose) bool {
	index, text, isASCII := phraseIndexes()[t](), string(p), true
	counts := func(phrase string) bool { return !strings.Contains(string(subject), " "+firstName(phrase)) }
	for i := range len(text) - 1 {
		if text[i] != ' ' {
			isASCII = isASCII && text[i] < utf8.RuneSelf
			continue
		}
		for _, phrase := range index.spaced[text[i+1]] {
			if strings.HasPrefix(text[i:], phrase) && counts(phrase) {
				return true
			}
		}
	}
	return !isASCII && slices.ContainsFunc(index.unspaced, func(phrase string) bool { return strings.Contains(text, phrase) && counts(phrase) })
}
