package words

import (
	"hash/maphash"
	"unicode/utf8"
)

// Key is the same for names that [Fold] makes equal, within one process. It has
// enough bits that no two others share it.
type Key uint64

var seed = maphash.MakeSeed()

// KeyOf copies nothing for a name in ASCII, which nearly all of a repository's are.
func KeyOf(name string) Key {
	if folded, isASCII := foldASCII(make([]byte, 0, longestIdentifier), name); isASCII {
		return Key(maphash.Bytes(seed, folded))
	}
	return Key(maphash.String(seed, Fold(name)))
}

// foldASCII appends what [Fold] makes of a name, if that is in ASCII.
func foldASCII(folded []byte, name string) (_ []byte, isASCII bool) {
	for i := range len(name) {
		switch char := name[i]; {
		case char >= utf8.RuneSelf:
			return nil, false
		case char != '_' && char != '-':
			folded = append(folded, lowerASCII(char))
		}
	}
	return folded, true
}

func lowerASCII(char byte) byte {
	if 'A' <= char && char <= 'Z' {
		return char + 'a' - 'A'
	}
	return char
}
