package link

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
)

func titleOf(test *syntax.Test) string { return strings.Join(test.Suite, " ") + " " + test.Name }

// testedSymbol finds the tests that name the subject of a task about tests.
func (s *seeker) testedSymbol(l *Link) {
	name := searchName(l)
	var places []graph.Place
	for _, file := range s.testFiles() {
		lines := s.LinesNaming(file, name)
		if at := slices.IndexFunc(lines, func(line int) bool { return graph.InTests(file, line) || !isLoneFunction(file, name) }); at >= 0 {
			places = append(places, graph.At(file, lines[at]))
		}
	}
	for _, index := range []func() *graph.Index{s.Touched, s.Tree} {
		if len(places) == 0 && (l.Strength > promise.Faint || index() == s.Touched()) {
			places = s.TestsNaming(index(), name)
		}
		if len(places) > 0 || l.Strength == promise.Faint {
			break
		}
	}
	if l.Origin == promise.Title && l.Form != promise.Literal && l.Strength > promise.Faint {
		l.Code = s.productCode(l.Name)
	}
	if len(places) > 0 {
		l.found(s.stateOf(places[0].File.IsTouched()), ByUse, places...)
		return
	}
	// A test file that is called after it tests it, whatever its name has become.
	for _, c := range s.rank(s.pools(testPool), s.nameQueries[name]) {
		if words.Fold(SubjectOf(c.file.Path)) == words.Fold(name) && l.Code.File == nil {
			l.found(Worked, ByStandIn, graph.Place{File: c.file})
			return
		}
	}
	// Tests that stand in the subject's own file need not name it.
	if l.Strength > promise.Faint && s.Tree().IsComplete && (l.Code.File == nil || !graph.HoldsTests(l.Code.File) || isLoneFunction(l.Code.File, name)) {
		l.State = Absent
	}
}

// isLoneFunction reports whether a file defines a function and never refers to it, so that its own tests cannot get there.
func isLoneFunction(file *change.File, name string) bool {
	if len(file.Syntax().Mentions(name)) != 1 {
		return false
	}
	return slices.ContainsFunc(file.Syntax().Find(name), func(d *syntax.Definition) bool { return d.Kind == syntax.Function && !d.IsEntryPoint() })
}

// testFiles lists those of the task's own files that hold tests.
func (s *seeker) testFiles() []*change.File {
	return slices.DeleteFunc(slices.Clone(s.scope), func(file *change.File) bool { return !graph.HoldsTests(file) })
}

// test finds the test case that a task names or describes.
func (s *seeker) test(l *Link) {
	s.standInByRoute()
	q := s.query
	if own := s.testQueries[s.task]; len(own.telling()) > 0 {
		q = own
	}
	if l.Name != "" {
		if s.findNamedTest(l) {
			return
		}
		if s.isProductName(l.Name) {
			l.Kind = promise.Symbol
			s.symbol(l)
			return
		}
		if s.task.OnlyTests && s.productCode(l.Name).File != nil {
			l.Name = "" // it is the subject's
		} else {
			q = s.nameQueries[nameOf(l.Promise)]
		}
	}
	var files []*change.File
	if l.Name == "" { // a case that was renamed may have moved too
		files = s.testFiles()
	}
	m := s.newMatch(q, func(name string) bool {
		return (syntax.IsTestPath(name) || syntax.HasInlineTests(name) && graph.HoldsTests(s.FileAt(name))) && s.isOfItsLanguage(name)
	})
	l.Match, l.Way, l.State = m, ByWords, Absent
	var ranked []*candidate
	if m.Anchored = len(files) > 0; m.Anchored {
		if ranked = s.rankAmong(files, q); len(ranked) == 0 {
			ranked = []*candidate{s.added(files[0])}
		}
	} else if s.task.Old {
		ranked = s.rankTree(q, syntax.IsTestPath)
	} else {
		ranked = s.rank(s.pools(testPool), q)
	}
	m.Change = q.fit(anyHas(ranked))
	m.Files = sync.OnceValue(func() Fit {
		return q.fit(func(id words.ID) bool {
			return slices.ContainsFunc(ranked, func(c *candidate) bool { return s.testsSpeakOf(c.file, id) })
		})
	})
	if l.Name == "" && s.catchesUp(m) {
		s.rankCases(l, s.rankEarlier(nil, q, syntax.IsTestPath), q)
	} else {
		s.rankCases(l, ranked, q)
	}
}

// isProductName reports whether a name such as test_mode is the product's, and only looks like a test's.
func (s *seeker) isProductName(name string) bool {
	const mostRead = 10
	if s.task.OnlyTests {
		return false
	}
	name = graph.LastPart(name)
	hasIt := func(file *change.File) bool {
		return graph.IsProduct(file.Path) && filekind.Of(file.Path) != filekind.Prose &&
			slices.ContainsFunc(s.LinesNaming(file, name), func(line int) bool { return !graph.InTests(file, line) })
	}
	isIn := func(index *graph.Index) bool {
		entries := slices.DeleteFunc(index.Naming(name), func(entry git.Entry) bool { return !filekind.IsCode(entry.Path) || !graph.IsProduct(entry.Path) })
		return slices.ContainsFunc(s.Open(entries[:min(len(entries), mostRead)]), hasIt)
	}
	return slices.ContainsFunc(s.scope[:min(len(s.scope), mostInScope)], hasIt) || isIn(s.Touched()) || isIn(s.Tree())
}

// testsSpeakOf reports whether a file has a term, other than in the class that is called as it is.
func (s *seeker) testsSpeakOf(file *change.File, id words.ID) bool {
	return slices.ContainsFunc(s.Text(file).Code[id], func(line int) bool { return !words.Holds(file.Lines()[line-1], change.Stem(file.Path)) })
}

func (s *seeker) findNamedTest(l *Link) bool {
	for _, index := range []func() *graph.Index{s.Touched, s.Tree} {
		for _, named := range s.TestsNaming(index(), graph.LastPart(l.Name)) {
			for _, c := range graph.Cases(named.File) {
				if words.Fold(c.Test.Name) == words.Fold(graph.LastPart(l.Name)) || c.Span.Contains(named.Span.Start) {
					l.found(s.stateOf(c.File.IsTouched()), ByName, c)
					return true
				}
			}
		}
	}
	return false
}

// rankCases finds the cases whose titles, and then whose code, have most of the words.
// Those that do nearly as well as the best are kept too.
func (s *seeker) rankCases(l *Link, ranked []*candidate, q query) {
	const mostFiles, mostCases, nearlyAsWell, inCode = 3, 1000, 0.85, 0.5
	type scored struct {
		graph.Place
		name, code Fit
		score      float64
	}
	var cases []scored
	for _, c := range ranked[:min(len(ranked), mostFiles)] {
		all := graph.Cases(c.file)
		for _, place := range all[:min(len(all), mostCases)] {
			if l.Name != "" && s.isPromised(place) {
				continue
			}
			if !s.task.Old && c.file.IsTouched() && c.file.Old.ID != c.file.ID && len(c.file.AddedLines().In(place.Span)) == 0 {
				continue
			}
			place = s.describedPart(place, q)
			inTitle := among(s.TermsIn(titleOf(place.Test)))
			inBody := s.wholeOf(c.file).within(place.Span)
			next := scored{Place: place, name: q.fit(inTitle), code: q.fit(func(id words.ID) bool { return inTitle(id) || inBody(id) })}
			next.score = next.name.Weight + inCode*next.code.Weight
			cases = append(cases, next)
		}
	}
	if len(cases) == 0 {
		for _, c := range ranked {
			l.Places = append(l.Places, graph.At(c.file, c.bestLine(q)))
		}
		return
	}
	slices.SortStableFunc(cases, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	best := cases[0]
	l.State, l.Match.Name, l.Match.Place = s.stateOf(best.File.IsTouched()), best.name, best.code
	for _, c := range cases {
		if c.score >= nearlyAsWell*best.score {
			l.Places = append(l.Places, c.Place)
		}
	}
}

// describedPart is the hollow subtest that has more of the words than any real one, or else the whole test.
func (s *seeker) describedPart(c graph.Place, q query) graph.Place {
	if len(c.Test.Parts) == 0 {
		return c
	}
	fit := func(title string) Fit { return q.fit(among(s.TermsIn(title))) }
	best := slices.MaxFunc(c.Test.Parts, func(a, b *syntax.Test) int {
		return cmp.Or(cmp.Compare(fit(titleOf(a)).Weight, fit(titleOf(b)).Weight), cmp.Compare(b.Placeholder, a.Placeholder))
	})
	if best.Placeholder == syntax.NotPlaceholder || len(fit(titleOf(best)).Found) < len(fit(titleOf(c.Test)).Found)+2 { // one word may be chance
		return c
	}
	return graph.Place{File: c.File, Span: best.Span, Test: best}
}

// isPromised reports whether some task gives the test's very name, so that it is no other promise's renamed test.
func (s *seeker) isPromised(c graph.Place) bool {
	_, isNamed := s.nameQueries[c.Test.Name]
	return isNamed && c.Test.Name != change.Stem(c.File.Path) // that would be the name of a promised file
}
