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

// mayMatch looks for the plain text after an opening "**/", which the matcher would try at every depth.
func mayMatch(pattern, path string) bool {
	rest := strings.TrimLeft(strings.TrimPrefix(pattern, "**/"), "*")
	if end := strings.IndexAny(rest, `*?[{\/`); end >= 0 {
		rest = rest[:end]
	}
	return strings.Contains(path, rest)
}
