package words

import (
	"strings"
	"unicode/utf8"
)

// ID stands for a word or a name of a Lexicon.
type ID int32

// Lexicon is the words and names to look for. Knowing them beforehand saves
// stemming every word of a repository. Fill it before making a Finder.
type Lexicon struct {
	ids     map[string]ID
	names   map[Key]ID
	byStart map[start][]form
}

type form struct {
	stem string
	id   ID
}

// namePrefix keeps a name apart from a word of the same letters.
const namePrefix = "="

// Len is the number of ids given out.
func (l *Lexicon) Len() int { return len(l.ids) }

func (l *Lexicon) intern(key string) (id ID, isNew bool) {
	if l.ids == nil {
		l.ids, l.names, l.byStart = map[string]ID{}, map[Key]ID{}, map[start][]form{}
	}
	id, known := l.ids[key]
	if !known {
		id = ID(len(l.ids))
		l.ids[key] = id
	}
	return id, !known
}

// Word adds a word by its stem, and by any others that mean the same.
func (l *Lexicon) Word(stems ...string) ID {
	id, isNew := l.intern(stems[0])
	for _, stem := range stems {
		if isNew {
			l.byStart[startOf(stem)] = append(l.byStart[startOf(stem)], form{stem, id})
		}
	}
	return id
}

// Name adds an identifier, to be met whole in any naming style.
func (l *Lexicon) Name(name string) ID {
	id, _ := l.intern(namePrefix + Fold(name))
	l.names[KeyOf(name)] = id
	return id
}

// start is what a word has in common with every stem that is [Akin] to its own.
type start uint32

func startOf(word string) (first start) {
	const length = 3
	if word != "" && word[0] >= utf8.RuneSelf {
		word = strings.ToLower(word)
	}
	for i := range min(length, len(word)) {
		first = first<<8 | start(lowerASCII(word[i]))
	}
	return first
}
