package syntax

import "strings"

// blankTrailingCommas takes out the comma that ends a list, for grammars that were written before one was allowed.
func blankTrailingCommas(src string, closer byte) string {
	text := []byte(src)
	for i := range text {
		if text[i] != closer {
			continue
		}
		if before := strings.TrimRight(src[:i], " \t\r\n"); strings.HasSuffix(before, ",") {
			text[len(before)-1] = ' '
		}
	}
	return string(text)
}

// overwrite puts filler in place of each byte that a pattern's first group matches. No match lacks the sign, which is quicker to look for.
func overwrite(src, sign string, matches pattern, filler byte) string {
	if !strings.Contains(src, sign) {
		return src
	}
	text := []byte(src)
	for _, at := range matches().FindAllStringSubmatchIndex(src, -1) {
		for i := at[2]; i < at[3]; i++ {
			text[i] = filler
		}
	}
	return string(text)
}

// blankBracketed blanks what stands between the round bracket that opens a text and the one that closes it.
// bare is the same text without strings and comments.
func blankBracketed(text []byte, bare string) {
	for i, depth := 1, 1; i < len(text); i++ {
		switch bare[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return
			}
		}
		text[i] = ' '
	}
}
