package glob

import (
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func TestMatchFileAgreesWithTheMatcher(t *testing.T) {
	patterns := []string{
		"**/prd.json", "**/*.story.md", "**/{plans,.plans}/**/*.md", "**/{a/b,}c.md", "**/{x,{p,q}lans}/*.md",
		"**/**/c.md", `**/\{c.md`, "**/[a-c].md", "{docs,?lans}/*.md", "docs/*.md", "**",
	}
	paths := []string{"prd.json", "a/prd.json", "1.story.md", "plans/c.md", "a/.plans/b/c.md", "a/bc.md", "c.md", "{c.md", "docs/c.md"}
	for _, pattern := range patterns {
		for _, path := range paths {
			if got := (Set{pattern}).MatchFile(path); got != doublestar.MatchUnvalidated(pattern, path) {
				t.Errorf("%s on %s: got %v", pattern, path, got)
			}
		}
	}
}
