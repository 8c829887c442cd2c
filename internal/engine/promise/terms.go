package promise

import (
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/org/checkpoint-action/internal/engine/source/tasklist"
	"github.com/org/checkpoint-action/internal/engine/words"
)

//go:embed plainwords.txt
var plainWordsText string

// plainWords is plainwords.txt, by stem.
type plainWords struct {
	empty, general words.Set
	// foreign holds whole words, and not stems.
	foreign words.Set
	alike   map[string][]string
}

var plain = sync.OnceValue(func() plainWords {
	lists := words.ParseVocabulary(plainWordsText)
	stems := func(topic string) words.Set { return words.SetOf(words.Stems(strings.Join(lists[topic], " "))) }
	known := plainWords{empty: stems("empty"), general: stems("general"), foreign: words.SetOf(lists["foreign"]), alike: map[string][]string{}}
	for _, group := range lists["alike"] {
		// The first word stands for the rest; a short form such as "time" need not mean it.
		forms := words.Stems(group)
		known.alike[forms[0]] = append(known.alike[forms[0]], forms[1:]...)
		for _, form := range forms[1:] {
			if !known.general.Has(form) {
				known.alike[form] = append(known.alike[form], forms[0])
			}
		}
	}
	return known
})

// IsEmptyWord reports whether a stem is that of a word which says nothing of any code.
func IsEmptyWord(stem string) bool { return plain().empty.Has(stem) }

// IsGeneralWord reports whether a stem is that of a word which most code has.
func IsGeneralWord(stem string) bool { return plain().general.Has(stem) }

// TellingStems lists the stems of a text that are neither empty nor general.
func TellingStems(text string) []string {
	return slices.DeleteFunc(words.Stems(text), func(stem string) bool { return IsEmptyWord(stem) || IsGeneralWord(stem) })
}

// The weights of a term, which multiply.
const (
	generalWeight = 0.3
	// asideWeight is for what a title adds in brackets or after a dash, and for its opening verb.
	asideWeight  = 0.6
	detailWeight = 0.4
	lentWeight   = 0.3
	// sharedWeight is for a word that much of the task list has, such as the feature's noun.
	sharedWeight = 0.6
)

// TermsOf makes terms of the words of a name, such as a file's.
func TermsOf(name string) []Term {
	var set termSet
	set.addWords(name, Term{Weight: 1})
	return set.terms
}

// termSet gathers a task's terms, each at the greatest weight that it has anywhere.
type termSet struct {
	terms []Term
	at    map[string]int
	// foreign is set where the list's Latin words are not English.
	foreign bool
}

func (s *termSet) add(key string, term Term) {
	if at, known := s.at[key]; known {
		s.terms[at].Weight = max(s.terms[at].Weight, term.Weight)
		s.terms[at].Foreign = s.terms[at].Foreign && term.Foreign
	} else if len(s.terms) < maxTerms {
		if s.at == nil {
			s.at = map[string]int{}
		}
		s.at[key], s.terms = len(s.terms), append(s.terms, term)
	}
}

// addWords adds each word of the text, on the pattern of like.
func (s *termSet) addWords(text string, like Term) {
	for _, word := range words.Split(text) {
		stem, term := words.Stem(word), like
		isASCII := len(word) == utf8.RuneCountInString(word)
		if plain().empty.Has(stem) || plain().foreign.Has(word) || utf8.RuneCountInString(word) < 2 || isNumbering(word) || len(word) > 5 && strings.HasSuffix(word, "ly") && !strings.HasSuffix(word, "ply") {
			continue
		}
		if plain().general.Has(stem) || len(word) == 2 || unicode.IsDigit(rune(word[0])) {
			term.Weight, term.General = term.Weight*generalWeight, true
		}
		term.Text, term.Forms, term.Foreign = word, append([]string{stem}, plain().alike[stem]...), term.Foreign || !isASCII
		s.add(stem, term)
	}
}

// numbering matches counts, ids such as T014 and commit hashes.
var numbering = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\d.*|[a-z]{1,3}\d+[a-z]?|[0-9a-f]{7,})$`) })

// isNumbering reports whether a word only counts or numbers. An HTTP status does more.
func isNumbering(word string) bool {
	if code, err := strconv.Atoi(word); err == nil {
		return code < 201 || code > 504 || code%100 > 29
	}
	return strings.ContainsFunc(word, unicode.IsDigit) && numbering().MatchString(word)
}

var identifiers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Za-z_]\w*`) })

// addCode adds the identifiers of a piece of code. One of several words counts
// whole, and by its words in case its name has drifted.
func (s *termSet) addCode(code string, like Term) {
	for _, name := range identifiers().FindAllString(code, maxTerms) {
		parts := like
		if slices.Contains(productNames, name) {
			continue
		}
		if hasHumps(name) {
			s.add("="+words.Fold(name), Term{Text: name, Weight: like.Weight, Origin: like.Origin})
			parts.Weight /= float64(len(words.Split(name)))
		}
		s.addWords(name, parts)
	}
}

func (s *termSet) addClause(c clause, origin Origin, weight float64) {
	depth, negated, previous := 0, false, ""
	for i, next := range c.tokens {
		like := Term{Weight: weight, Origin: origin}
		if depth > 0 && origin == Title || i == 0 && next.isPlainWord() && !c.verbLast && len(c.tokens) > 1 {
			like.Weight *= asideWeight
		}
		first, _ := utf8.DecodeRuneInString(next.text)
		isLetter := next.isPlainWord() && words.IsUnspaced(first) && !unicode.Is(unicode.Hiragana, first)
		switch {
		case next.kind == openToken:
			depth++
		case next.kind == closeToken, next.kind == commaToken, next.meaning.has(conjunction):
			negated = false
			if next.kind == closeToken {
				depth--
			}
		case next.meaning.has(negate) && next.meaning.has(english), next.meaning.has(substitute):
			negated = true
		case next.meaning.has(usages) && i > 0 && c.tokens[i-1].named.Action == Remove: // part of what goes
		case negated, next.kind == pathToken && next.named.Form == Marked, next.named.Action == Former, next.named.Action == Remove:
		case isLetter && previous != "":
			// Such scripts do not show where a word ends, so each two letters are a term.
			pair := previous + next.text
			s.add(pair, Term{Text: pair, Forms: []string{pair}, Weight: like.Weight / 2, Origin: origin, Foreign: true})
		case next.isMention() || next.code:
			s.addCode(next.text, like)
		case next.kind == wordToken && !words.IsUnspaced(first) && (i > 0 || !next.meaning.has(verbs)) && !next.meaning.has(test) && (next.meaning == 0 || next.meaning.has(english)):
			like.Foreign = s.foreign && !isAcronym(next.text) || slices.Contains(productNames, next.text)
			s.addWords(next.text, like)
		}
		if previous = ""; isLetter {
			previous = next.text
		}
	}
}

func isAcronym(word string) bool { return len(word) > 2 && word == strings.ToUpper(word) }

// listStyle is what all the titles of one task list show together.
type listStyle struct {
	// foreign is set where its Latin words are not English.
	foreign bool
	// shared holds the stems that stand in a good part of the titles.
	shared words.Set
}

func styleOf(tasks []*tasklist.Task) listStyle {
	const mostRead, leastTasks, sharedBy = 150, 6, 4
	tasks = tasks[:min(len(tasks), mostRead)]
	counts, englishWords, otherWords := map[string]int{}, 0, 0
	for _, task := range tasks {
		title := task.Title[:min(len(task.Title), longestSpan)]
		for word := range words.SetOf(words.Split(title)) {
			counts[word]++
		}
		for word := range strings.FieldsSeq(withoutCode(title)) {
			first, _ := utf8.DecodeRuneInString(word)
			switch meaning := meaningOf(word); {
			case !unicode.Is(unicode.Latin, first) || len(word) < 2:
			case meaning.has(english):
				englishWords++
			case meaning != 0 || plain().foreign.Has(word) || strings.ContainsFunc(word, func(char rune) bool { return char >= utf8.RuneSelf && unicode.Is(unicode.Latin, char) }):
				otherWords++
			}
		}
	}
	style := listStyle{foreign: 2*otherWords > englishWords, shared: words.Set{}}
	for word, count := range counts {
		if len(tasks) >= leastTasks && count >= 3 && count*sharedBy >= len(tasks) {
			style.shared[words.Stem(word)] = struct{}{}
		}
	}
	return style
}
