// Package textfile reads text that is UTF-8 or what its byte order mark says,
// with any line ends, and edits it without disturbing another byte.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrBinary means that the bytes are not text in any encoding read here.
var ErrBinary = errors.New("holds NUL bytes, so it is not text; save it as UTF-8")

var errDamaged = errors.New("its UTF-16 is damaged; save it as UTF-8")

const byteOrderMark = "\uFEFF"

// Decode returns the text as UTF-8 with line feeds. A byte that cannot be read
// becomes U+FFFD; UnreadLine tells where the first one is.
func Decode(raw []byte) (string, error) {
	decoded, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), unicode.UTF8.NewDecoder()), raw)
	if err != nil {
		return "", fmt.Errorf("cannot be decoded (%w); save it as UTF-8", err)
	}
	if bytes.IndexByte(decoded, 0) >= 0 {
		return "", ErrBinary
	}
	return plain(string(decoded)), nil
}

// Verbatim is Decode for text that will be written again: the bytes that cannot
// be read stay as they are.
func Verbatim(raw []byte) string { return plain(narrow(raw)) }

func plain(text string) string {
	if text = strings.TrimLeft(text, byteOrderMark); strings.Contains(text, "\r") {
		return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	}
	return text
}

// UnreadLine is the first line with a byte that Decode cannot read, or 0.
func UnreadLine(raw []byte) int {
	if utf8.Valid(raw) {
		return 0
	}
	number := 0
	for line := range strings.Lines(Verbatim(raw)) {
		if number++; !utf8.ValidString(line) {
			return number
		}
	}
	return 0
}

// Append adds text, given with line feeds, in the file's own encoding and line
// ends. It starts on a new line.
func Append(raw []byte, text string) []byte {
	old := narrow(raw)
	if strings.TrimLeft(old, byteOrderMark) != "" && !strings.HasSuffix(old, "\n") && !strings.HasSuffix(old, "\r") {
		text = "\n" + text
	}
	switch {
	case strings.Contains(old, "\r\n"):
		text = strings.ReplaceAll(text, "\n", "\r\n")
	case strings.Contains(old, "\r") && !strings.Contains(old, "\n"):
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	return append(bytes.Clone(raw), savedLike(raw, text)...)
}

// EditLine replaces one line, counted from 1 and given without its end, and
// keeps every other byte.
func EditLine(raw []byte, line int, edit func(string) (string, error)) ([]byte, error) {
	text := narrow(raw)
	if !bytes.Equal(savedLike(raw, text), raw) {
		return nil, errDamaged
	}
	start, end := lineStart(text, line), len(text)
	if start == end {
		return nil, fmt.Errorf("there is no line %d", line)
	}
	if length := strings.IndexAny(text[start:], "\r\n"); length >= 0 {
		end = start + length
	}
	edited, err := edit(text[start:end])
	if err != nil {
		return nil, err
	}
	return savedLike(raw, text[:start]+edited+text[end:]), nil
}

// codecOf is the UTF-16 that a byte order mark announces. It passes any other
// bytes through, and keeps the mark as a character.
func codecOf(raw []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(raw, []byte{0xFF, 0xFE}):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(raw, []byte{0xFE, 0xFF}):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

// narrow turns UTF-16 into UTF-8 and leaves other bytes as they are.
func narrow(raw []byte) string {
	text, _ := codecOf(raw).NewDecoder().String(string(raw)) // what is damaged is replaced, never refused
	return text
}

// savedLike encodes text as raw is encoded.
func savedLike(raw []byte, text string) []byte {
	saved, _ := codecOf(raw).NewEncoder().Bytes([]byte(text)) // as in narrow
	return saved
}
