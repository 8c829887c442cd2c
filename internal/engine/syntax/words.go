package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isNameByte(byte(r))
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

func isNotWordRune(r rune) bool { return !isWordRune(r) }

func identifiers(text string) []string { return strings.FieldsFunc(text, isNotWordRune) }

// firstName is "log" for "log.Printf".
func firstName(text string) string {
	text = strings.TrimLeftFunc(text, isNotWordRune)
	if end := strings.IndexFunc(text, isNotWordRune); end >= 0 {
		return text[:end]
	}
	return text
}

// lastName is "Store" for "*loans.Store" and for "Store<Key>".
func lastName(text string) string {
	if strings.HasSuffix(text, ">") {
		text = text[:openingAngle(text)]
	}
	text = strings.TrimRightFunc(text, isNotWordRune)
	return text[len(strings.TrimRightFunc(text, isWordRune)):]
}

// openingAngle finds the < that matches the > at the end of text, or gives its length.
func openingAngle(text string) int {
	depth := 0
	for i := len(text) - 1; i >= 0; i-- {
		switch text[i] {
		case '>':
			depth++
		case '<':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(text)
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func hasSuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}

func isCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// oneOf reports whether word is in a list separated by spaces.
func oneOf(word, list string) bool {
	if word == "" {
		return false
	}
	for from := 0; ; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		start := from + i
		if from = start + len(word); (start == 0 || list[start-1] == ' ') && (from == len(list) || list[from] == ' ') {
			return !strings.Contains(word, " ")
		}
	}
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
