package signal

import (
	"path"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/link"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/git"
)

var subjectUntested = Detector{
	ID:  "subject-untested",
	Doc: "The code that the tests were to be about is in no test, or the tests never run it.",
	Run: func(s *Scene, task *link.Task) []Signal {
		if !task.OnlyTests {
			return nil
		}
		found := s.allowForUnseenTests(task, eachLink(task, func(l *link.Link) []Signal { return s.subjectInTests(task, l) }, promise.Symbol))
		if len(found) == 0 {
			found = s.subjectOnlyMocked(task)
		}
		if len(found) == 0 {
			found = s.selfContainedTests(task)
		}
		return slices.Concat(found, eachLink(task, s.listedCases, promise.Test), listedMethods(task), eachLink(task, s.listedFunctions, promise.Test),
			eachLink(task, s.methodNeverSent, promise.Route), eachLink(task, s.folderUntested, promise.File))
	},
}

func (s *Scene) subjectInTests(task *link.Task, l *link.Link) []Signal {
	if l.Action != promise.Check || l.Origin != promise.Title || l.Strength == promise.Faint {
		return nil
	}
	if l.State == link.Absent {
		if l.Code.File == nil && (l.Form != promise.Marked || isPlainWord(l.Name)) {
			return nil
		}
		if l.Code.File == nil {
			return []Signal{Of(TestMissing, Weak, "no test refers to %s", l.Name).about(l).CuredBy(cureTest)}
		}
		strength := Strong
		if s.writesNoTestFor(task, l) {
			strength = Conclusive
		}
		return []Signal{Of(TestMissing, strength, "no test refers to %s, which %s defines", l.Name, l.Code.File.Path).about(l).At(graph.Place{}, l.Code).CuredBy(cureTest)}
	}
	if l.Code.File == nil || len(l.Places) == 0 || slices.ContainsFunc(l.Places, func(place graph.Place) bool { return s.Reaches(place.File, l.Code) == graph.MayRun }) {
		return nil
	}
	fact := "the tests in %s name %s, and run none of it"
	if reach := s.Reaches(l.Place().File, l.Code); reach == graph.OwnCopy {
		fact = "%s tests its own copy of %s, and not the project's"
	} else if reach == graph.OwnMock {
		fact = "the tests in %s call their own mock of %s, and never the real one"
	}
	return []Signal{Of(TestOffSubject, Strong, fact, l.Place().File.Path, l.Name).about(l).At(l.Place(), l.Code).CuredBy("have the tests call it")}
}

// writesNoTestFor reports whether a task plainly says that it writes tests of just this code, and the change
// touches no test at all. Code that is private, or that a framework calls, is usually tested by another name.
func (s *Scene) writesNoTestFor(task *link.Task, subject *link.Link) bool {
	tests, code := task.LinksOf(promise.Test), subject.Code.Definition
	isSole := !slices.ContainsFunc(task.LinksOf(promise.Symbol), func(l *link.Link) bool { return l != subject && l.Origin == promise.Title })
	return task.Makes && !task.Old && isSole && len(tests) == 1 && tests[0].Strength == promise.Firm &&
		code.Name == graph.LastPart(subject.Name) && !code.IsPrivate() && !code.IsEntryPoint() && !s.changesTests()
}

// subjectOnlyMocked reports code that every test which names it replaces. If the title
// speaks of anything else, that may be the subject, and the mock what was asked for.
func (s *Scene) subjectOnlyMocked(task *link.Task) []Signal {
	return eachLink(task, func(l *link.Link) []Signal {
		if l.Action != promise.Check || l.Code.File == nil || len(l.Places) == 0 || slices.ContainsFunc(task.Terms, func(term promise.Term) bool {
			return term.Origin == promise.Title && !strings.Contains(words.Fold(l.Name), words.Fold(term.Text))
		}) {
			return nil
		}
		mayRun := func(place graph.Place) bool { return !place.File.Syntax().OnlyMocks(l.Code.Definition.Name) }
		if slices.ContainsFunc(l.Places, mayRun) || slices.ContainsFunc(s.TestsNaming(s.Tree(), l.Code.Definition.Name), mayRun) {
			return nil
		}
		return []Signal{Of(TestOffSubject, Weak, "the tests name %s only to put a mock in its place", l.Name).about(l).At(l.Place(), l.Code).CuredBy("have the tests call it")}
	}, promise.Symbol)
}

// listedFunctions finds a word of a detail that is a function which no test refers to. It is no
// chance likeness where the details list others of the same file, and the tests call those.
func (s *Scene) listedFunctions(l *link.Link) []Signal {
	const leastOthers = 2
	if l.Match == nil || l.State != link.Worked || l.Name != "" || l.Strength != promise.Firm || len(l.Match.Change.Lacking) == 0 {
		return nil
	}
	isListed := func(terms []promise.Term, name string) bool {
		return slices.ContainsFunc(terms, func(term promise.Term) bool {
			return term.Origin == promise.Detail && !term.IsName() && strings.EqualFold(term.Text, name)
		})
	}
	var tested []string
	for _, c := range graph.Cases(l.Place().File) {
		for _, call := range c.Test.Calls {
			if !call.Constructs && isListed(l.Match.Change.Found, call.Name) && !slices.Contains(tested, call.Name) {
				tested = append(tested, call.Name)
			}
		}
	}
	if len(tested) < leastOthers {
		return nil
	}
	places, _ := s.Definitions(s.Tree(), tested[0], graph.IsProduct)
	for _, place := range places {
		code := place.File.Syntax()
		if slices.ContainsFunc(tested[:leastOthers], func(name string) bool { return len(code.Find(name)) == 0 }) {
			continue
		}
		for _, d := range code.Definitions() {
			// One that the file itself calls may be tested through its caller.
			if d.Kind == syntax.Function && !d.IsPrivate() && !d.IsEntryPoint() && isListed(l.Match.Change.Lacking, d.Name) &&
				len(code.Mentions(d.Name)) == 1 && len(s.TestsNaming(s.Tree(), d.Name)) == 0 {
				return []Signal{Of(TestMissing, Weak, "no test refers to %s, which %s defines", d.Name, place.File.Path).
					about(l).At(graph.Place{}, graph.Of(place.File, d)).CuredBy(cureTest)}
			}
		}
	}
	return nil
}

// listedCases finds a word of the title that names a function of the project, and that the named tests lack.
func (s *Scene) listedCases(l *link.Link) []Signal {
	if l.Match == nil || !l.Match.Anchored || l.State != link.Worked || l.Name != "" {
		return nil
	}
	for _, term := range l.Match.Files().Lacking {
		if term.Origin != promise.Title || term.Weight < 1 || term.IsName() || term.Foreign {
			continue
		}
		places, _ := s.Definitions(s.Tree(), term.Text, graph.IsProduct)
		if len(places) == 0 { // Go and C# write it with a capital
			places, _ = s.Definitions(s.Tree(), strings.ToUpper(term.Text[:1])+term.Text[1:], graph.IsProduct)
		}
		if at := slices.IndexFunc(places, func(place graph.Place) bool { return place.Definition.Kind == syntax.Function }); at >= 0 {
			return []Signal{Of(TestMissing, Weak, "no test in %s speaks of %s, which %s defines", l.Place().File.Path, term.Text, places[at].File.Path).
				about(l).At(graph.Place{}, places[at]).CuredBy(cureTest)}
		}
	}
	return nil
}

// selfContainedTests reports a task whose tests all stand in files that load nothing of the project.
func (s *Scene) selfContainedTests(task *link.Task) []Signal {
	var tests []graph.Place
	for _, l := range task.LinksOf(promise.Test) {
		if l.State == link.Worked && l.Place().Test != nil && (l.Match == nil || fitsAsTest(l)) {
			tests = append(tests, l.Places...)
		}
	}
	if task.Skeleton || !slices.ContainsFunc(tests, isReal) || slices.ContainsFunc(tests, func(c graph.Place) bool { return !s.LoadsNothing(c.File) }) {
		return nil
	}
	return []Signal{Of(TestOffSubject, Strong, "%s uses nothing of the project, so it tests only its own code", tests[0].File.Path).
		At(tests[0]).CuredBy("have it call the real code")}
}

// listedMethods finds a method of the tested type that a detail asks tests for, and that no test refers to.
func listedMethods(task *link.Task) []Signal {
	symbols := task.LinksOf(promise.Symbol)
	for _, subject := range symbols {
		if subject.Code.Definition == nil || subject.State != link.Worked {
			continue
		}
		for _, method := range subject.Code.Definition.Members {
			at := slices.IndexFunc(symbols, func(l *link.Link) bool {
				return l.Origin == promise.Detail && l.Action == promise.Check && l.State == link.Absent && graph.LastPart(l.Name) == method.Name
			})
			// One that the file itself calls may be tested through its caller.
			if at >= 0 && method.Kind == syntax.Function && !method.IsEntryPoint() && len(subject.Code.File.Syntax().Mentions(method.Name)) == 1 {
				return []Signal{Of(TestMissing, Weak, "no test refers to %s, which %s defines", method.Name, subject.Code.File.Path).
					about(symbols[at]).At(graph.Place{}, graph.Of(subject.Code.File, method)).CuredBy(cureTest)}
			}
		}
	}
	return nil
}

// methodNeverSent reports a route of the project whose path the tests request only with other methods.
func (s *Scene) methodNeverSent(l *link.Link) []Signal {
	if l.State != link.Worked || l.Way != link.ByUse || l.Origin != promise.Title || l.Strength == promise.Faint || graph.MaySend(l.Place().File, l.Method) {
		return nil
	}
	if slices.ContainsFunc(s.TestsNaming(s.Tree(), graph.LastSegment(l.Name)), func(place graph.Place) bool { return graph.MaySend(place.File, l.Method) }) {
		return nil
	}
	// Where the product took another method than its plan, so did the tests.
	if registration, place, route := s.Route(l.Method, l.Name); registration == graph.Registered && route.Method == l.Method {
		return []Signal{Of(TestMissing, Weak, "no test that requests %s sends %s", l.Name, l.Method).about(l).At(l.Place(), place).CuredBy(cureTest)}
	}
	return nil
}

// folderUntested reports a folder of the product that holds no test, and that no test names or is called after.
func (s *Scene) folderUntested(l *link.Link) []Signal {
	if !l.Target.Folder || l.Origin != promise.Title || l.Strength == promise.Faint || l.Choice != 0 || l.Place().File == nil {
		return nil
	}
	name := path.Base(l.Target.Path)
	if !graph.IsProduct(l.Place().File.Path) || syntax.HasInlineTests(l.Place().File.Path) || syntax.LanguageName(l.Place().File.Path) == "" || !s.Tree().IsComplete {
		return nil
	}
	hasOwnTests := slices.ContainsFunc(s.Tree().Files, func(entry git.Entry) bool {
		return syntax.IsTestPath(entry.Path) && (strings.Contains(entry.Path, name) || strings.Contains(entry.Path, change.Stem(l.Place().File.Path)))
	})
	if hasOwnTests || len(s.TestsNaming(s.Tree(), name)) > 0 {
		return nil
	}
	return []Signal{Of(TestMissing, Weak, "%s holds no test, and no test refers to it", l.Subject()).about(l).At(graph.Place{}, l.Place()).CuredBy(cureTest)}
}
