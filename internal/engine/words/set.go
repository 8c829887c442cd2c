package words

import "strings"

// Set is a set of words.
type Set map[string]struct{}

// SetOf collects the words.
func SetOf(words []string) Set {
	set := make(Set, len(words))
	for _, word := range words {
		set[word] = struct{}{}
	}
	return set
}

// Has reports whether the word is in the set.
func (s Set) Has(word string) bool {
	_, ok := s[word]
	return ok
}

// Shared counts the words that both sets hold.
func (s Set) Shared(other Set) int {
	if len(other) < len(s) {
		s, other = other, s
	}
	shared := 0
	for word := range s {
		if other.Has(word) {
			shared++
		}
	}
	return shared
}

// Likeness is the shared part of the two sets, from 0 to 1 (Dice's coefficient).
func (s Set) Likeness(other Set) float64 {
	if len(s) == 0 || len(other) == 0 {
		return 0
	}
	return 2 * float64(s.Shared(other)) / float64(len(s)+len(other))
}

// IsWithin reports whether a set of stems is among those of a text. It stems only a text that has how each of them starts.
func (s Set) IsWithin(text string) bool {
	const longestEnding = 2 // that a stem has, and its word does not
	lower := strings.ToLower(text)
	for stem := range s {
		if !strings.Contains(lower, stem[:max(len(stem)-longestEnding, 0)]) {
			return false
		}
	}
	return s.Shared(SetOf(Stems(text))) == len(s)
}
