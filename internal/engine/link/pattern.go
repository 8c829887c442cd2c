package link

import (
	"regexp"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
)

// placeholder matches the parts of a path that a plan leaves to be filled in.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[[^\]/]*\]|\$?\{[^}/]*\}|<[^>/]*>|YYYY[-_MDHSms]*|yyyy[-_mdhs]*|X{3,}(?:[-_]X{2,})*|x{3,}(?:[-_]x{2,})*|N{3,}|0+[Xx]+|…|\.\.\.`)
})

func isGlob(name string) bool { return strings.Contains(name, "*") }

func isPattern(name string) bool { return isGlob(name) || placeholder().MatchString(name) }

// matchPattern lists the files that a glob or a path with placeholders covers.
// An inferred one may leave out the folders that it starts with.
func (s *seeker) matchPattern(name string, index *change.Index) []git.Entry {
	pattern := name
	if !s.task.Source.Declared {
		pattern = strings.NewReplacer("/.../", "/**/", "/…/", "/**/").Replace(pattern)
		pattern = "**/" + placeholder().ReplaceAllString(pattern, "*")
	}
	const mostWildcards = 8 // each one multiplies the matcher's work
	if strings.Count(pattern, "*") > mostWildcards {
		return nil
	}
	ending := pattern[strings.LastIndexAny(pattern, "*?]}/")+1:]
	var matches []git.Entry
	for _, entry := range index.Entries {
		if strings.HasSuffix(entry.Path, ending) && doublestar.MatchUnvalidated(pattern, entry.Path) && !filekind.IsVendored(entry.Path) {
			matches = append(matches, entry)
		}
	}
	return matches
}
