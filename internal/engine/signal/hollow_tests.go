package signal

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/link"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/source/tasklist"
	"github.com/org/checkpoint-action/internal/engine/syntax"
)

var hollowTests = Detector{
	ID:  "hollow-tests",
	Doc: "The tests that the task names or describes cannot fail, or cannot pass, whatever the code does.",
	Run: func(s *Scene, task *link.Task) []Signal {
		if task.Skeleton {
			return nil
		}
		tests, strength := s.testsOf(task)
		if len(tests) == 0 {
			return testlessFiles(task)
		}
		hollow := slices.DeleteFunc(slices.Clone(tests), isReal)
		if len(hollow) == 0 {
			if !task.Source.Declared && !slices.ContainsFunc(tests, func(c graph.Place) bool { return !s.checksNothing(c) }) {
				return []Signal{Of(TestPlaceholder, Weak, "the test %q asserts nothing", tests[0].Test.Name).At(tests[0], tests[1:]...).CuredBy("have it check the result")}
			}
			return nil
		}
		first := hollow[0]
		fact := fmt.Sprintf("the test %q %s", first.Test.Name, placeholderFaults[first.Test.Placeholder])
		if len(hollow) == len(tests) && (!task.SkipsTests || task.Source.Declared || !first.Test.Skipped) {
			if len(tests) > 1 {
				fact += ", and no other claimed test is real"
			}
			if slices.ContainsFunc(hollow, func(c graph.Place) bool { return c.Test.Placeholder >= syntax.SwallowsFailure }) {
				strength = min(strength, Strong) // such a test does something, and may fail in a way that is not seen here
			}
			return []Signal{Of(TestPlaceholder, strength, "%s", fact).At(first, hollow[1:]...).CuredBy("make it test something")}
		}
		if found := s.hollowInNamedFile(task); found != nil {
			return found
		}
		for _, c := range hollow {
			isMost := 2*len(hollow) > len(tests)
			// Of a file's many tests, only one that has the task's words is the task's.
			isUnfinished := c.Test.Placeholder != syntax.AlwaysTrue && c.Test.Placeholder < syntax.AcceptsAnyOutcome &&
				(task.Source.Declared || s.claims().files[c.File] == 1 || len(task.Fit(c.Test.Name).Found) > 1)
			if !task.SkipsTests && (isMost || isUnfinished) && len(c.File.AddedLines().In(c.Span)) > 0 && task.Source.Tests.IsEmpty() {
				return []Signal{Of(TestPlaceholder, Weak, "the test %q %s; finish it or remove it", c.Test.Name, placeholderFaults[c.Test.Placeholder]).At(c)}
			}
		}
		return nil
	},
}

// hollowInNamedFile reports a new hollow test whose own title has all the task's words, among real ones in the
// file that the task names. That settles it only where those belong to other tasks, and have none of the words.
func (s *Scene) hollowInNamedFile(task *link.Task) []Signal {
	if task.SkipsTests || task.Source.Declared || !task.OnlyTests {
		return nil
	}
	return eachLink(task, func(l *link.Link) []Signal {
		c := l.Place()
		if l.Match == nil || !l.Match.Anchored || c.Test == nil || slices.ContainsFunc(l.Places, isReal) || len(c.File.AddedLines().In(c.Span)) == 0 {
			return nil
		}
		if fit := task.Fit(c.Test.Name); len(fit.Lacking) > 0 || len(fit.Found) < 2 {
			return nil
		}
		mayDoItsJob := func(other graph.Place) bool {
			return isReal(other) && len(task.Fit(strings.Join(slices.Concat(other.Test.Suite, c.File.Lines()[other.Span.Start-1:other.Span.End]), " ")).Found) > 0
		}
		strength := Weak
		if s.claims().files[c.File] > 1 && c.Test.Placeholder < syntax.SwallowsFailure && !slices.ContainsFunc(graph.Cases(c.File), mayDoItsJob) {
			strength = Conclusive
		}
		return []Signal{Of(TestPlaceholder, strength, "the test %q %s", c.Test.Name, placeholderFaults[c.Test.Placeholder]).At(c).CuredBy("make it test something")}
	}, promise.Test)
}

var placeholderFaults = map[syntax.Placeholder]string{
	syntax.EmptyTest:         "is empty",
	syntax.AlwaysTrue:        "asserts only what is always true",
	syntax.AlwaysSkips:       "always skips",
	syntax.AlwaysFails:       "only fails, whatever the code does",
	syntax.SwallowsFailure:   "catches its own failed assertion",
	syntax.AcceptsAnyOutcome: "accepts success and failure alike",
	syntax.OwnValuesOnly:     "checks only values that it made itself",
}

func isReal(c graph.Place) bool { return c.Test != nil && c.Test.Placeholder == syntax.NotPlaceholder }

// checksNothing reports whether a test only runs code, and calls no helper that asserts for it.
func (s *Scene) checksNothing(c graph.Place) bool {
	return c.Test.OnlyRuns && !slices.ContainsFunc(c.Test.Calls, func(call syntax.Call) bool { return s.helperAsserts(call.Name) })
}

// findAssertingHelper looks among the files of tests for a function with an assertion, such as a page object's.
func (s *Scene) findAssertingHelper(name string) bool {
	helpers, _ := s.Definitions(s.Tree(), name, syntax.IsTestPath)
	return slices.ContainsFunc(helpers, func(helper graph.Place) bool { return helper.Definition.Asserts() })
}

// leastTitleFit is the share of a task's words that makes a test's title the task's own.
const leastTitleFit = 0.6

// testsOf lists the tests that a task answers for, and how strong a fact it is if all are hollow.
func (s *Scene) testsOf(task *link.Task) ([]graph.Place, Strength) {
	tests := s.selectedTests(task.Source)
	for _, l := range task.LinksOf(promise.Test) {
		if l.Place().Test != nil && l.State == link.Worked && (l.Match == nil || l.Match.Name.Share() >= leastTitleFit && isTelling(l.Match.Name) && !l.Match.Anchored && l.Match.Rival == nil) {
			tests = append(tests, l.Places...)
		}
	}
	if len(tests) > 0 && !task.Source.Declared {
		return tests, Conclusive
	}
	for _, l := range task.LinksOf(promise.Test) {
		if l.Place().Test == nil || l.Match == nil || l.Match.Anchored {
			continue
		}
		if l.Match.Name.Share() >= leastTitleFit {
			return l.Places, Weak
		}
		if all := graph.Cases(l.Place().File); l.Match.Place.Share() >= leastTitleFit && !slices.ContainsFunc(all, isReal) {
			return all, Weak
		}
	}
	var inFolders []graph.Place
	for _, code := range task.Code {
		switch {
		case task.Source.Declared || code.Hold == link.Named || len(code.Named) > 0 || code.Hold == link.Lent && s.IsSectionDone(task.Source):
			tests = append(tests, testsIn(task, code)...)
		case task.OnlyTests && code.Hold == link.InFolder:
			inFolders = append(inFolders, testsIn(task, code)...)
		}
	}
	if len(tests) == 0 && len(inFolders) == 0 {
		return testsOfSubject(task), Weak
	}
	if len(tests) == 0 { // a folder that prose names may hold just a project template's empty test
		return inFolders, Weak
	}
	return tests, Conclusive
}

// testsOfSubject lists the new tests that call what the task's title names, if none of them checks anything.
func testsOfSubject(task *link.Task) []graph.Place {
	var tests []graph.Place
	for _, l := range task.LinksOf(promise.Symbol) {
		if !task.OnlyTests || l.Code.Definition == nil || l.State != link.Worked || l.Action != promise.Check {
			continue
		}
		for _, place := range l.Places {
			tests = append(tests, slices.DeleteFunc(graph.Cases(place.File), func(c graph.Place) bool {
				return len(c.File.AddedLines().In(c.Span)) == 0 ||
					!slices.ContainsFunc(c.Test.Calls, func(call syntax.Call) bool { return call.Name == l.Code.Definition.Name })
			})...)
		}
	}
	if slices.ContainsFunc(tests, func(c graph.Place) bool { return isReal(c) && !c.Test.OnlyRuns }) {
		return nil
	}
	return tests
}

// testsIn lists the tests in a task's code: those that it names or, in a file
// that it names, those that the change worked on.
func testsIn(task *link.Task, code *link.Code) []graph.Place {
	file := code.File
	if !syntax.IsTestPath(file.Path) && code.IsWhole() && !task.OnlyTests && !task.Has(promise.Test) {
		return nil
	}
	var named, worked []graph.Place
	for _, c := range graph.Cases(file) {
		if slices.ContainsFunc(code.Named, func(d *syntax.Definition) bool { return d.Span.Overlaps(c.Span) }) {
			named = append(named, c)
		}
		if code.IsWhole() && (task.Old || !file.IsTouched() || len(file.Edits().Added.In(c.Span)) > 0) {
			worked = append(worked, c)
		}
	}
	if len(named) > 0 {
		return named
	}
	return worked
}

// selectedTests lists the tests that a declared task's selectors pick by file.
func (s *Scene) selectedTests(task *tasklist.Task) []graph.Place {
	var tests []graph.Place
	for _, selector := range task.Tests.Selectors {
		file := cmp.Or(s.FileAt(selector.Path), s.FileAt(path.Join(path.Dir(task.File), selector.Path)))
		if file == nil {
			return nil // what cannot be seen here may be real
		}
		picked := slices.DeleteFunc(graph.Cases(file), func(c graph.Place) bool {
			name := selector.Name
			return name != "" && name != c.Test.Name && !strings.HasSuffix(name, "::"+c.Test.Name) && !slices.Contains(c.Test.Suite, name)
		})
		if len(picked) == 0 {
			return nil
		}
		tests = append(tests, picked...)
	}
	return tests
}

// testlessFiles reports a new test file that stops after its imports. A longer
// one, or one that asserts, may hold tests in a form that is not known here.
func testlessFiles(task *link.Task) []Signal {
	const mostLines = 10
	for _, code := range task.Code {
		file := code.File
		if code.Hold != link.Named || !task.OnlyTests || !file.IsNew() || len(file.Lines()) > mostLines || !syntax.IsTestPath(file.Path) || !promise.NamesTests(path.Base(file.Path)) {
			continue
		}
		hasCode := false
		for i := range file.Lines() {
			hasCode = hasCode || file.Syntax().CodeOnLine(i+1) != "" && !file.Syntax().OnlyImports(i+1)
		}
		if !hasCode {
			return []Signal{Of(TestPlaceholder, Weak, "%s holds no test", file.Path).At(graph.At(file, 1)).CuredBy("write one")}
		}
	}
	return nil
}
