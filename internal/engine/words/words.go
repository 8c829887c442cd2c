// Package words splits, stems and compares words, the same way in a task's
// prose, in a comment and in an identifier.
package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Split cuts prose and identifiers alike into lower-case words, at punctuation
// and where the letter case turns: "parseHTTPDate" gives parse, http and date.
// Each character of a script without spaces is a word.
func Split(text string) []string {
	var all []string
	for word := range Each(text) {
		all = append(all, strings.ToLower(word))
	}
	return all
}

// Each yields the words of [Split] as they are written, without copying them.
func Each(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, wasUpper := 0, false
		cut := func(end, next int) bool {
			word := text[start:end]
			start = next
			return word == "" || yield(word)
		}
		for i, char := range text {
			if 'a' <= char && char <= 'z' { // most are, and need no look-up
				wasUpper = false
				continue
			}
			isUpper, more := unicode.IsUpper(char), true
			switch {
			case !isUpper && !unicode.IsLetter(char) && !unicode.IsDigit(char):
				_, size := utf8.DecodeRuneInString(text[i:])
				more = cut(i, i+size)
			case IsUnspaced(char):
				end := i + utf8.RuneLen(char)
				more = cut(i, i) && cut(end, end)
			case isUpper && i > start && (!wasUpper || opensWord(text[i+utf8.RuneLen(char):])):
				more = cut(i, i)
			}
			if wasUpper = isUpper; !more {
				return
			}
		}
		cut(len(text), len(text))
	}
}

// opensWord tells the "Date" of HTTPDate from the plural of DTOs.
func opensWord(rest string) bool {
	first, size := utf8.DecodeRuneInString(rest)
	second, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsLower(first) && (first != 's' || unicode.IsLower(second))
}

// IsUnspaced reports whether the character belongs to a script that sets no
// space between a name and the words around it.
func IsUnspaced(char rune) bool {
	return char >= 0x1100 && (unicode.In(char, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) || char == 'ー')
}

// Fold drops what differs between naming styles, so that get_loan, getLoan and
// get-loan are equal.
func Fold(name string) string {
	if folded, isASCII := foldASCII(make([]byte, 0, longestIdentifier), name); isASCII {
		return string(folded)
	}
	return strings.Map(func(char rune) rune {
		if char == '_' || char == '-' {
			return -1
		}
		return unicode.ToLower(char)
	}, norm.NFC.String(name))
}

// Offsets yields each place where a name stands in text and is not part of a longer one.
func Offsets(text, name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; name != ""; {
			i := strings.Index(text[from:], name)
			if i < 0 {
				return
			}
			start := from + i
			from = start + len(name)
			before, _ := utf8.DecodeLastRuneInString(text[:start])
			after, _ := utf8.DecodeRuneInString(text[from:])
			if !continuesName(before) && !continuesName(after) && !yield(start) {
				return
			}
		}
	}
}

// continuesName is false for scripts without spaces, where any letter may end a word.
func continuesName(char rune) bool {
	return char == '_' || (unicode.IsLetter(char) || unicode.IsDigit(char)) && !IsUnspaced(char)
}

// Holds reports whether any of the names stands whole in text.
func Holds(text string, names ...string) bool {
	for _, name := range names {
		for range Offsets(text, name) {
			return true
		}
	}
	return false
}
