package words

import (
	"hash/maphash"
	"slices"
	"strings"
	"unicode/utf8"
)

// Identifier is a run of letters, digits and underscores, or two letters of a script without spaces.
type Identifier struct {
	Key Key
	// Terms holds the lexicon's words and names that are in it.
	Terms []ID
	// Mark is for the visitor's own use. It is 0 when the Finder has not met the identifier of late.
	Mark int
	hash uint64
}

// Finder looks for a lexicon in texts. It is not safe for concurrent use.
type Finder struct {
	lexicon *Lexicon
	// recent holds identifiers by the low bits of their hash. It is quicker to work
	// out a forgotten one again than to search a table too large for the processor's cache.
	recent [1 << 13]Identifier
	words  map[string][]ID
	marks  int
}

// NewFinder makes a Finder of the lexicon as it is now.
func (l *Lexicon) NewFinder() *Finder { return &Finder{lexicon: l, words: map[string][]ID{}} }

// NewMark is a value for [Identifier.Mark] that no identifier has yet.
func (f *Finder) NewMark() int {
	f.marks++
	return f.marks
}

// longestIdentifier leaves out hashes and encoded data.
const longestIdentifier = 100

// Each visits the identifiers of a text. Those that hyphens join are also visited as one.
// The visitor must not keep the pointer.
func (f *Finder) Each(text string, visit func(offset int, found *Identifier)) {
	joined := -1
	for i := 0; i < len(text); {
		if byteKinds[text[i]] == otherASCII {
			i++
			continue
		}
		start, end := i, identifierEnd(text, i)
		if end == start {
			i += f.skip(text, i, visit)
			continue
		}
		if 1 < end-start && end-start <= longestIdentifier {
			visit(start, f.identify(text[start:end]))
		}
		goesOn := end+1 < len(text) && text[end] == '-' && byteKinds[text[end+1]] == inIdentifier
		switch {
		case goesOn && joined < 0:
			joined = start
		case !goesOn && joined >= 0:
			if end-joined <= longestIdentifier {
				visit(joined, f.identify(text[joined:end]))
			}
			joined = -1
		}
		i = end
	}
}

// skip passes over one character beyond ASCII that is in no identifier, and returns its size.
func (f *Finder) skip(text string, at int, visit func(int, *Identifier)) int {
	char, size := utf8.DecodeRuneInString(text[at:])
	if next, nextSize := utf8.DecodeRuneInString(text[at+size:]); IsUnspaced(char) && IsUnspaced(next) {
		if id, wanted := f.lexicon.ids[text[at:at+size+nextSize]]; wanted {
			pair, isNew := f.meet(text[at : at+size+nextSize])
			if isNew {
				pair.Terms = []ID{id}
			}
			visit(at, pair)
		}
	}
	return size
}

type byteKind uint8

const (
	otherASCII byteKind = iota
	inIdentifier
	beyondASCII
)

var byteKinds = func() (kinds [256]byteKind) {
	for char := range kinds {
		if char >= utf8.RuneSelf {
			kinds[char] = beyondASCII
		} else if continuesName(rune(char)) {
			kinds[char] = inIdentifier
		}
	}
	return kinds
}()

func identifierEnd(text string, i int) int {
	for {
		for i < len(text) && byteKinds[text[i]] == inIdentifier {
			i++
		}
		if i == len(text) || byteKinds[text[i]] == otherASCII {
			return i
		}
		char, size := utf8.DecodeRuneInString(text[i:])
		if !continuesName(char) {
			return i
		}
		i += size
	}
}

// meet goes by a hash of the text, so that no file is kept alive and no text copied.
func (f *Finder) meet(text string) (found *Identifier, isNew bool) {
	hash := maphash.String(seed, text)
	found = &f.recent[hash%uint64(len(f.recent))]
	if isNew = found.hash != hash; isNew {
		*found = Identifier{Key: KeyOf(text), Terms: found.Terms[:0], hash: hash}
	}
	return found, isNew
}

// identify says what one identifier holds.
func (f *Finder) identify(text string) *Identifier {
	found, isNew := f.meet(text)
	if !isNew {
		return found
	}
	if id, wanted := f.lexicon.names[found.Key]; wanted {
		found.Terms = append(found.Terms, id)
	}
	// The parts between hyphens were each met by themselves.
	if !strings.Contains(text, "-") {
		for word := range Each(text) {
			found.Terms = append(found.Terms, f.termsOf(word)...)
		}
	}
	return found
}

func (f *Finder) termsOf(word string) []ID {
	forms := f.lexicon.byStart[startOf(word)]
	if len(forms) == 0 {
		return nil
	}
	ids, known := f.words[word]
	if known {
		return ids
	}
	stem := Stem(strings.ToLower(word))
	for _, wanted := range forms {
		if Akin(wanted.stem, stem) && !slices.Contains(ids, wanted.id) {
			ids = append(ids, wanted.id)
		}
	}
	f.words[strings.Clone(word)] = ids
	return ids
}
