package link

import (
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
)

// inlineTestsOf finds new tests, beside the code, that have the words of a missing test file's name.
// They are unit tests, and stand in for no other sort.
func (s *seeker) inlineTestsOf(l *Link) graph.Place {
	const mostRead = 12
	missing, ids := l.Target.Path, s.nameQueries[nameOf(l.Promise)].telling()
	if !syntax.IsTestPath(missing) || !syntax.HasInlineTests(missing) || len(ids) == 0 || !slices.Contains(words.Split(missing+" "+s.task.Source.Title), "unit") {
		return graph.Place{}
	}
	entries := slices.DeleteFunc(slices.Clone(s.Touched().Files), func(entry git.Entry) bool {
		return filekind.Family(entry.Path) != filekind.Family(missing) || !graph.HoldsTests(s.File(entry))
	})
	for _, file := range s.Open(entries[:min(len(entries), mostRead)]) {
		tests := file.Syntax().InlineTests()
		has := s.addedTo(file).within(tests)
		if added := file.AddedLines().In(tests); len(added) > 0 && !slices.ContainsFunc(ids, func(id words.ID) bool { return !has(id) }) {
			return graph.At(file, added[0])
		}
	}
	return graph.Place{}
}

// testsOfSubject finds other tests of the code that a missing test file is named after.
func (s *seeker) testsOfSubject(l *Link) graph.Place {
	missing := l.Target.Path
	if !syntax.IsTestPath(missing) {
		return graph.Place{}
	}
	subject := SubjectOf(missing)
	if len(words.Split(subject)) < 2 {
		return graph.Place{}
	}
	for _, index := range []func() *graph.Index{s.Touched, s.Tree} {
		for _, place := range s.TestsNaming(index(), subject) {
			if filekind.Family(place.File.Path) == filekind.Family(missing) {
				return place
			}
		}
	}
	// What a framework calls is tested from outside, without its name.
	if code := s.productCode(subject); code.File != nil && !code.Definition.IsEntryPoint() {
		l.Code = code
	}
	return graph.Place{}
}

// SubjectOf is the name of what a test file is about: loan_store for LoanStoreIntegrationTest.java.
func SubjectOf(testFile string) string {
	return strings.Join(slices.DeleteFunc(words.Split(change.Stem(testFile)), func(word string) bool {
		return words.Holds("test tests spec it unit integration e2e contract", word)
	}), "_")
}

// standInByRoute takes new tests that request all of a task's routes for the test file that it names and nobody made.
func (s *seeker) standInByRoute() {
	routes := s.task.LinksOf(promise.Route)
	if !s.task.OnlyTests || len(routes) == 0 || slices.ContainsFunc(routes, func(l *Link) bool { return !requests(l) }) {
		return
	}
	place := routes[0].Place()
	for _, l := range s.task.LinksOf(promise.File) {
		if l.State == Absent && syntax.IsTestPath(l.Target.Path) && canStandIn(l.Target.Path, place.File.Path) {
			l.found(Worked, ByStandIn, place)
			s.scope = append(s.scope, place.File)
		}
	}
}

// requests reports whether a new line of the file where a route was found has both its method and its whole path.
func requests(route *Link) bool {
	place := route.Place()
	if route.State != Worked || route.Way != ByUse || route.Method == "" {
		return false
	}
	return slices.ContainsFunc(place.File.AddedLines(), func(line int) bool {
		code := place.File.Lines()[line-1]
		at := strings.Index(code, route.Name)
		return at >= 0 && strings.IndexAny(code[at+len(route.Name):], "\"'`?") == 0 && strings.Contains(strings.ToUpper(code[:at]), route.Method)
	})
}
