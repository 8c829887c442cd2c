package signal

import (
	"slices"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/link"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
)

const cureTest = "write the test"

// The shares of a task's words that tests must have.
const (
	// inNamedTests is enough where the task names the file, and inFoundTests where it does not.
	inNamedTests = 0.4
	inFoundTests = 0.5
	// inChangedTests is what all the new tests together must then have.
	inChangedTests = 0.7
	// inNoTests is the most that still means that nothing speaks of the task.
	inNoTests = 0.5
	// inRenamedTest is enough for a test's title to be the promised one.
	inRenamedTest = 0.75
)

var testFound = Detector{
	ID:  "test-found",
	Doc: "A real test case has the promised name or the task's words, or none does.",
	Run: func(s *Scene, task *link.Task) []Signal {
		return eachLink(task, func(l *link.Link) []Signal {
			place := l.Place()
			switch {
			case l.State == link.Worked && (l.Match == nil || fitsAsTest(l)) && s.areLeftOutOfBuild(task, l.Places):
				return []Signal{Of(NotCompiled, Strong, "no module declares %s, so its tests never run", place.File.Path).about(l).At(place).CuredBy("declare it")}
			case l.Match == nil && l.State == link.Worked:
				return []Signal{support(l, "the test %q is in %s", place.Test.Name, place.File.Path)}
			case l.Match == nil:
				return []Signal{beside(l, place, "the test %q is in %s, which is not changed", place.Test.Name, place.File.Path)}
			case l.State == link.Worked && isReal(place) && fitsAsTest(l):
				return append([]Signal{support(l, "the test %q in %s matches the task's words and is real", place.Test.Name, place.File.Path)}, leads(l, 1)...)
			}
			against := s.allowForUnseenTests(task, s.testAbsent(task, l))
			if len(against) == 0 && l.Strength == promise.Likely && !task.OnlyTests && (l.State != link.Worked || l.Match.Place.Share() < inFoundTests) {
				against = []Signal{Of(TestMissing, Slight, "the task asks for tests too, and no new test clearly matches its words").about(l)}
			}
			return append(against, leads(l, 0)...)
		}, promise.Test)
	},
}

// areLeftOutOfBuild reports whether tests stand in a new file that no build compiles. A task's own files are judged as such.
func (s *Scene) areLeftOutOfBuild(task *link.Task, tests []graph.Place) bool {
	file := tests[0].File
	return file.IsNew() && !task.Skeleton && !slices.ContainsFunc(tests, func(c graph.Place) bool { return c.File != file }) &&
		!slices.ContainsFunc(task.Code, func(code *link.Code) bool { return code.File == file && code.Hold != link.Lent }) && s.IsLeftOutOfBuild(file)
}

func fitsAsTest(l *link.Link) bool {
	m := l.Match
	switch {
	case l.Name != "":
		return m.Name.Share() >= inRenamedTest
	case m.Anchored:
		return len(m.Change.Lacking) == 0 || m.Change.Share() >= inNamedTests && (m.Files().Share() >= inNamedTests || len(m.Files().Lacking) < 2)
	}
	return m.Change.SureShare() >= inChangedTests && m.Place.SureShare() >= inFoundTests && isTelling(m.Place) && m.Rival == nil
}

func (s *Scene) testAbsent(task *link.Task, l *link.Link) []Signal {
	one := func(strength Strength, format string, args ...any) []Signal {
		return []Signal{Of(TestMissing, strength, format, args...).about(l).CuredBy(cureTest)}
	}
	m := l.Match
	hasEarlier := slices.ContainsFunc(task.Links, func(other *link.Link) bool {
		return other.Kind == promise.Symbol && other.Action == promise.Check && other.Origin == promise.Title && other.Place().File != nil
	})
	switch {
	case l.Strength == promise.Faint, l.Name == "" && s.switchesTestOff(task):
	case l.Name != "":
		if fit, _ := m.Tree(); s.Tree().IsComplete && m.Place.Share() < leastTitleFit && fit.Share() < 1 {
			strength := Strong
			if l.Strength == promise.Firm && s.ChangesCode() && (m.Anywhere().Share() <= inNoTests/2 || fit.Share() <= inNoTests && !s.changesTests()) {
				strength = Conclusive
			}
			return one(strength, "no test is called %s, or anything near it", l.Name)
		}
	case task.DefersTests && !s.changesTests():
		return one(Conclusive, "the change touches no test, and the task itself leaves its tests for later")
	case m.Anchored && l.State != link.Worked:
		if added := s.untestedAddition(task); added != nil && l.Strength == promise.Firm {
			return one(Weak, "the change touches no test, and no test refers to its new %s", added.Name)
		}
	case s.listsNoTest(task):
		return one(Weak, "the list's own files hold no test, and no test refers to one of them")
	case m.Change.Total == 0:
		if !s.changesTests() && l.Strength == promise.Firm {
			return one(Weak, "the change touches no test")
		}
	case m.Change.Share() <= inNoTests && len(m.Change.Lacking) > 0 && (task.OnlyTests || len(task.TestTerms) > 0 || !s.changesTests()) && !landedEarlier(task):
		strength, elsewhere := s.absenceOfWords(l, inNoTests)
		// One word is too little to miss in the change, but not in every test, nor where the change has code and no test.
		if strength == Hint && l.Strength == promise.Firm && !s.changesTests() && (len(m.Anywhere().Found) == 0 || s.ChangesCode() && !hasEarlier && len(m.Change.Lacking) == 1) {
			strength = Weak
		}
		if strength == Hint || strength == Weak && hasEarlier {
			return elsewhere
		}
		if l.Strength != promise.Firm || m.Anchored || hasEarlier {
			strength = Weak
		}
		if lacksOnlyDetails(task, l) {
			strength = Slight
		}
		return append(elsewhere, one(strength, "no test that the change adds or alters speaks of %s", quote(m.Change.Lacking))...)
	}
	return nil
}

// lacksOnlyDetails reports whether a new test has most of the title's words, and calls a function that is named by them.
// The cases that the details list may then be rows of a table.
func lacksOnlyDetails(task *link.Task, l *link.Link) bool {
	inTitle := func(terms []promise.Term) int {
		return len(slices.DeleteFunc(slices.Clone(terms), func(term promise.Term) bool { return term.Origin != promise.Title }))
	}
	place := l.Place()
	return l.State == link.Worked && isReal(place) && inTitle(l.Match.Place.Found) > inTitle(l.Match.Place.Lacking) &&
		slices.ContainsFunc(place.Test.Calls, func(call syntax.Call) bool { return inTitle(task.Fit(call.Name).Found) > 1 })
}

// untestedAddition is a new function in the files of a step's heading, if the change touches no test and no test names any of them.
// Tests that were written first, in an earlier change, would.
func (s *Scene) untestedAddition(task *link.Task) *syntax.Definition {
	const mostSought = 20
	if !task.OnlyTests || task.Old || s.changesTests() {
		return nil
	}
	var added []*syntax.Definition
	for _, l := range task.LinksOf(promise.File) {
		if file := l.Place().File; isLent(l) && l.State == link.Worked && l.Files == 0 && graph.IsProduct(file.Path) {
			added = append(added, slices.DeleteFunc(slices.Clone(file.Syntax().Definitions()), func(d *syntax.Definition) bool {
				return d.Kind != syntax.Function || d.IsPrivate() || d.IsEntryPoint() || !file.AddedLines().Has(d.Line)
			})...)
		}
	}
	if len(added) == 0 || len(added) > mostSought || slices.ContainsFunc(added, func(d *syntax.Definition) bool { return len(s.TestsNaming(s.Tree(), d.Name)) > 0 }) {
		return nil
	}
	return added[0]
}

func (s *Scene) findChangedTests() bool {
	return slices.ContainsFunc(s.Changed.Entries, func(entry git.Entry) bool {
		if syntax.IsTestPath(entry.Path) {
			return filekind.Of(entry.Path) != filekind.Prose // a plan for tests may lie in a folder that is called after them
		}
		file := s.File(entry)
		return entry.IsFile() && graph.HoldsTests(file) && len(file.AddedLines().In(file.Syntax().InlineTests())) > 0
	})
}

// listsNoTest serves a story that records its own files.
func (s *Scene) listsNoTest(task *link.Task) bool {
	const mostFiles = 50
	sources := slices.DeleteFunc(slices.Clone(task.Listed), func(name string) bool { return filekind.Of(name) != filekind.Source })
	return task.OnlyTests && len(sources) > 0 && len(sources) <= mostFiles && !slices.ContainsFunc(sources, func(name string) bool {
		file := s.FileAt(name)
		return file == nil || graph.HoldsTests(file) || len(s.TestsNaming(s.Tree(), change.Stem(name))) > 0
	})
}
