package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
)

// HoldsTests reports whether a file is worth looking into for test cases.
func HoldsTests(file *change.File) bool {
	return filekind.Of(file.Path) == filekind.Source && syntax.MayHoldTests(file.Path, file.Text())
}

// Cases lists the test cases of a file.
func Cases(file *change.File) []Place {
	if !HoldsTests(file) {
		return nil
	}
	var cases []Place
	for _, test := range file.Syntax().Tests() {
		cases = append(cases, Place{File: file, Span: test.Span, Test: test})
	}
	return cases
}

// InTests reports whether a line is test code: any in a test file, or one in a product file's module of tests.
func InTests(file *change.File, line int) bool {
	return syntax.IsTestPath(file.Path) || file.Syntax().InlineTests().Contains(line)
}

// TestsNaming finds, in each test file of an index that does so, a line that uses a name.
func (g *Graph) TestsNaming(index *Index, name string) []Place {
	var places []Place
	entries := slices.DeleteFunc(index.Naming(name), func(entry git.Entry) bool { return filekind.Of(entry.Path) != filekind.Source })
	slices.SortStableFunc(entries, func(a, b git.Entry) int { return cmp.Compare(rankAsTest(a), rankAsTest(b)) })
	for _, file := range g.Open(entries[:min(len(entries), maxOpened)]) {
		if !HoldsTests(file) {
			continue
		}
		lines := slices.DeleteFunc(g.LinesNaming(file, name), func(line int) bool { return !InTests(file, line) })
		if at := slices.IndexFunc(lines, func(line int) bool { return !file.Syntax().OnlyImports(line) }); len(lines) > 0 {
			places = append(places, At(file, lines[max(at, 0)]))
		}
	}
	return places
}

func rankAsTest(entry git.Entry) int {
	if syntax.IsTestPath(entry.Path) {
		return 0
	}
	return 1
}

// Reach is what a file of tests does with some code.
type Reach uint8

// The kinds of reach.
const (
	// MayRun covers tests that run it, and those whose reach cannot be known.
	MayRun Reach = iota
	// OnlyBuilds means that the tests import or construct it, and call none of it.
	OnlyBuilds
	// OwnCopy means that the test file defines the same name and uses that instead.
	OwnCopy
	// OwnMock means that the tests call it only where they have put a mock in its place.
	OwnMock
)

// Reaches says what the tests of a file do with a function or a type.
func (g *Graph) Reaches(tests *change.File, subject Place) Reach {
	cases, definition := Cases(tests), subject.Definition
	if tests == subject.File || len(cases) == 0 || slices.ContainsFunc(cases, func(c Place) bool { return c.Test.Remote }) {
		return MayRun
	}
	namesakes := tests.Syntax().Find(definition.Name)
	// A variable of that name holds a mock, or what is imported as the tests run.
	isVariable := slices.ContainsFunc(namesakes, func(d *syntax.Definition) bool { return d.Kind == syntax.Value })
	hidesSubject := definition.Container == "" && syntax.NeedsImport(tests.Path) && len(namesakes) > 0 &&
		!slices.ContainsFunc(g.Imports(tests), func(imported Import) bool {
			return imported.Origin == syntax.Uncertain || slices.Contains(imported.Paths, subject.File.Path)
		})
	switch {
	case hidesSubject && !isVariable, callsOnlyCopy(tests, cases, subject):
		return OwnCopy
	case callsOnlyMock(cases, definition):
		return OwnMock
	case hidesSubject:
		return MayRun
	}
	isUsed := func(d *syntax.Definition) bool {
		return slices.ContainsFunc(tests.Syntax().Mentions(d.Name), func(line int) bool {
			return !tests.Syntax().OnlyImports(line) && !tests.Syntax().OnlyChecksPresence(line, d)
		})
	}
	// A method that is only mentioned may be a property of the real thing, or a setting of its mock.
	isRun := func(method *syntax.Definition) bool {
		return slices.ContainsFunc(cases, func(c Place) bool {
			return slices.ContainsFunc(c.Test.Calls, func(call syntax.Call) bool { return call.Name == method.Name })
		}) || isUsed(method) && !isOnlyImitated(tests, cases, definition.Name)
	}
	methods := slices.DeleteFunc(slices.Clone(definition.Members), func(d *syntax.Definition) bool {
		return d.Kind != syntax.Function || d.IsPrivate() || d.IsConstructor()
	})
	isPlainClass := definition.Kind == syntax.Type && len(methods) > 0 && len(definition.Supertypes()) == 0 && !definition.IsEntryPoint()
	// A constructor may be all that is tested, by what it leaves in the fields.
	isReadField := func(d *syntax.Definition) bool {
		return d.Kind == syntax.Value && !d.IsPrivate() && tests.Syntax().ReadsMember(d.Name)
	}
	isIdleClass := isPlainClass && !slices.ContainsFunc(methods, isRun) && !slices.ContainsFunc(definition.Members, isReadField)
	// A private function is called by reflection, with its name in a string.
	isIdleFunction := definition.Kind == syntax.Function && !isUsed(definition) && !definition.IsEntryPoint() && !definition.IsPrivate()
	if (isIdleClass || isIdleFunction) && !g.callsOtherProductCode(tests, cases, definition) {
		return OnlyBuilds
	}
	return MayRun
}

// callsOnlyCopy reports whether tests call a namesake of a function in their own file, and never the function.
// A helper that calls anything which the function does not may be a way to get to it.
func callsOnlyCopy(tests *change.File, cases []Place, subject Place) bool {
	name := subject.Definition.Name
	copies := tests.Syntax().Find(name)
	if subject.Definition.Kind != syntax.Function || len(copies) != 1 || copies[0].Kind != syntax.Function {
		return false
	}
	isNamesake := func(call syntax.Call) bool { return call.Name == name }
	original := subject.File.Syntax().CallsIn(subject.Definition.Span)
	if slices.ContainsFunc(tests.Syntax().CallsIn(copies[0].Span), func(call syntax.Call) bool {
		return isNamesake(call) || !slices.ContainsFunc(original, func(other syntax.Call) bool { return other.Name == call.Name })
	}) {
		return false
	}
	// The real one may be handed over, as in Masker::mask.
	if owner := subject.Definition.Container; owner != "" && slices.ContainsFunc(tests.Syntax().Mentions(name), func(line int) bool {
		return slices.Contains(tests.Syntax().Mentions(owner), line)
	}) {
		return false
	}
	return !slices.ContainsFunc(cases, func(c Place) bool { return slices.ContainsFunc(c.Test.Calls, isNamesake) }) &&
		slices.ContainsFunc(cases, func(c Place) bool {
			return slices.ContainsFunc(tests.Syntax().CallsIn(c.Span), func(call syntax.Call) bool { return isNamesake(call) && call.Qualifier == "" })
		})
}

// callsOnlyMock reports whether tests call a function, or a type's methods, and always get the answer that they set up.
func callsOnlyMock(cases []Place, subject *syntax.Definition) bool {
	isItself := func(call syntax.Call) bool { return call.Name == subject.Name }
	isPart := func(call syntax.Call) bool {
		return subject.Kind == syntax.Function && isItself(call) || slices.ContainsFunc(subject.Members, func(d *syntax.Definition) bool {
			return d.Kind == syntax.Function && !d.IsConstructor() && d.Name == call.Name
		})
	}
	echoes := func(is func(syntax.Call) bool) bool {
		return slices.ContainsFunc(cases, func(c Place) bool { return slices.ContainsFunc(c.Test.Echoes, is) })
	}
	calls := func(is func(syntax.Call) bool) bool {
		return slices.ContainsFunc(cases, func(c Place) bool { return slices.ContainsFunc(c.Test.Calls, is) })
	}
	return echoes(isItself) && !calls(isItself) || echoes(isPart) && !calls(isPart)
}

// LoadsNothing reports whether a file of tests can run none of the project's code.
func (g *Graph) LoadsNothing(tests *change.File) bool {
	return syntax.IsTestPath(tests.Path) && tests.Syntax().IsSelfContained() &&
		!slices.ContainsFunc(g.Imports(tests), func(imported Import) bool {
			return (imported.Origin == syntax.Inside || imported.Origin == syntax.Nowhere) && !tests.Syntax().IsIdle(imported.Import)
		})
}

// MaySend reports whether a file of tests has the word for an HTTP method. GET needs none.
func MaySend(tests *change.File, method string) bool {
	return method == "" || method == "GET" || strings.Contains(strings.ToUpper(tests.Text()), method)
}

// isOnlyImitated reports whether the tests never build a type, and name it only to make mocks of it.
func isOnlyImitated(tests *change.File, cases []Place, name string) bool {
	isBuilt := slices.ContainsFunc(cases, func(c Place) bool {
		return slices.ContainsFunc(c.Test.Calls, func(call syntax.Call) bool { return call.Name == name || call.Qualifier == name })
	})
	lines := slices.DeleteFunc(slices.Clone(tests.Syntax().Mentions(name)), tests.Syntax().OnlyImports)
	return !isBuilt && len(lines) > 0 && !slices.ContainsFunc(lines, func(line int) bool { return !syntax.MakesDouble(tests.Syntax().CodeOnLine(line)) })
}

// callsOtherProductCode reports whether the subject may be run by something else that the tests call.
func (g *Graph) callsOtherProductCode(tests *change.File, cases []Place, definition *syntax.Definition) bool {
	subject := definition.Name
	if !syntax.NeedsImport(tests.Path) {
		return slices.ContainsFunc(cases, func(c Place) bool {
			// A matcher may build and call it, and a test that builds it may be about that, or hand it to a library.
			mayBeImplicit := len(c.Test.Calls) == 0 || slices.ContainsFunc(tests.Syntax().Mentions(subject), c.Span.Contains)
			return definition.Kind == syntax.Type && len(c.Test.Echoes) == 0 && mayBeImplicit ||
				slices.ContainsFunc(c.Test.Calls, func(call syntax.Call) bool { return call.Name != subject && g.mayBeProjectFunction(call.Name) })
		})
	}
	var brought []string
	for _, imported := range g.Imports(tests) {
		if imported.Origin != syntax.Outside {
			brought = append(append(brought, imported.Names...), LastPart(imported.Module))
		}
	}
	return slices.ContainsFunc(cases, func(c Place) bool {
		return slices.ContainsFunc(c.Test.Calls, func(call syntax.Call) bool {
			return call.Name != subject && !call.Constructs && slices.Contains(brought, cmp.Or(call.Qualifier, call.Name))
		})
	})
}

func (g *Graph) mayDefineFunction(name string) bool {
	places, isAll := g.Definitions(g.Tree(), name, func(string) bool { return true })
	return !isAll || slices.ContainsFunc(places, func(place Place) bool { return place.Definition.Kind == syntax.Function })
}
