// Package glob matches repository paths against the patterns of the
// configuration.
package glob

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Set is a list of patterns, each from the repository's root. A pattern that
// names a folder covers all below it.
type Set []string

// Match reports whether any pattern covers the path.
func (s Set) Match(path string) bool {
	for _, pattern := range s {
		pattern = strings.Trim(strings.TrimPrefix(pattern, "./"), "/")
		if doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated(pattern+"/**/*", path) {
			return true
		}
	}
	return false
}

// Valid reports whether the pattern is well formed.
func Valid(pattern string) bool { return pattern != "" && doublestar.ValidatePattern(pattern) }

// MatchFile reports whether any pattern spells out the path itself.
func (s Set) MatchFile(path string) bool {
	return slices.ContainsFunc(s, func(pattern string) bool {
		return mayMatch(pattern, path) && doublestar.MatchUnvalidated(pattern, path)
	})
}

// mayMatch looks for the plain text that follows an opening "**/", since the matcher would try the pattern at every depth.
func mayMatch(pattern, path string) bool {
	rest := strings.TrimLeft(strings.TrimPrefix(pattern, "**/"), "*")
	if list, _, _ := strings.Cut(rest, "}"); strings.HasPrefix(list, "{") && !strings.ContainsAny(list[1:], `[{\`) {
		for choice := range strings.SplitSeq(list[1:], ",") {
			if strings.Contains(path, plainStart(choice)) {
				return true
			}
		}
		return false
	}
	return strings.Contains(path, plainStart(rest))
}

func plainStart(pattern string) string {
	return pattern[:strings.IndexAny(pattern+"/", `*?[{\/`)]
}
