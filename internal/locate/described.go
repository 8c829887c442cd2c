package locate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/claim"
	"github.com/org/checkpoint-action/internal/names"
	"github.com/org/checkpoint-action/internal/syntax"
)

// testingWords stand in any sentence about tests.
var testingWords = names.SetOf(names.Stems(`test tests add write create unit integration coverage cover for the a an and or of to in on
	with when that is are should case cases verify`))

// describedTest serves a task such as "Test that late loans are fined", which
// names nothing: it looks for a new test whose name says the same.
func (s *seeker) describedTest() {
	if !s.task.Tests || s.task.Old || slices.ContainsFunc(s.found.Sightings, func(seen *Sighting) bool { return seen.Lead && !seen.Inherited }) {
		return
	}
	var best *Sighting
	bestShare := 0.0
	for _, changed := range s.changed() {
		file := changed.file
		if !syntax.IsTestPath(file.Path) && !strings.Contains(file.Text(), "#[cfg(test)]") || s.task.Words.Shared(changed.words()) < 2 {
			continue
		}
		for _, test := range file.Syntax().Tests() {
			words := names.SetOf(slices.DeleteFunc(names.Stems(test.Name), testingWords.Has))
			shared := words.Shared(s.task.Words)
			share := float64(shared) / float64(max(1, len(words)))
			if shared >= 2 && share >= 0.6 && share*float64(shared) > bestShare && test.Placeholder == syntax.NotPlaceholder && len(file.Edits().Added.In(test.Span)) > 0 {
				bestShare = share * float64(shared)
				best = &Sighting{
					Name: test.Name, IsSymbol: true, Mention: claim.Mention{Lead: true}, State: Changed, File: file, Span: test.Span,
					Detail: fmt.Sprintf("the test %q in %s matches the task's words and is real", test.Name, file.Path),
				}
			}
		}
	}
	if best != nil {
		s.see(best)
	}
}
