package signal

import (
	"slices"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/link"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
)

const cureStub = "implement it"

var stubBody = Detector{
	ID:  "stub-body",
	Doc: "A function that the task answers for is empty, only says that it is not implemented, only logs, or admits that it fakes its work. Or its screen has nothing to show.",
	Run: func(s *Scene, task *link.Task) []Signal {
		if task.Skeleton {
			return nil
		}
		var found []Signal
		for _, code := range task.Code {
			if filekind.Of(code.File.Path) == filekind.Source && !answersForTests(task, code) {
				search := stubSearch{Scene: s, task: task, code: code, seen: map[*syntax.Definition]bool{}}
				found = append(found, search.run()...)
				found = append(found, s.hollowScreens(task, code)...)
			}
		}
		return found
	},
}

// answersForTests reports whether the code is tests, where stand-ins are at home.
func answersForTests(task *link.Task, code *link.Code) bool {
	return syntax.IsTestPath(code.File.Path) && (code.IsWhole() || !task.Source.Declared || len(testsIn(task, code)) > 0)
}

// stubSearch looks through the part of one file that a task answers for.
type stubSearch struct {
	*Scene
	task  *link.Task
	code  *link.Code
	seen  map[*syntax.Definition]bool
	found []Signal
}

func (s *stubSearch) run() []Signal {
	file, declared := s.code.File, s.task.Source.Declared
	namesFunction := slices.ContainsFunc(s.code.Named, func(d *syntax.Definition) bool { return d.Kind == syntax.Function })
	for _, definition := range s.code.Named {
		switch {
		case s.isOnlyDeclared(definition):
			s.found = append(s.found, Of(Stub, Conclusive, "%s is only declared, and has no body", definition.QualifiedName()).At(graph.Of(file, definition)).CuredBy(cureStub))
		case (definition.Kind != syntax.Type || len(definition.Members) == 0) && isSuspect(definition) && !hasRealTwin(definition, s.code.Named):
			s.report([]*syntax.Definition{definition}, s.isPromised)
		case definition.Kind == syntax.Type && (declared || !namesFunction):
			altered := file.Alters(definition)
			methods := takeCensus(file, definition.Members, s.task.Old || !altered || definition.Body().Kind.IsStub())
			s.report(methods.suspects, s.isTheWorkAmong(methods, altered || s.task.Old, true))
		}
	}
	// A task that names its own function does not answer for a like-named one that another task names.
	s.report(slices.DeleteFunc(slices.Clone(s.code.Described), func(d *syntax.Definition) bool { return namesFunction && s.claims().named[d] }), s.isDescribed)
	s.report(s.describedParts(), s.isDescribed)
	if s.code.IsWhole() && declared || s.code.Hold == link.Named && !namesFunction {
		// A file that is ticked and not touched can only be judged as it stands.
		worked := s.task.Old || file.Edits().Any()
		functions := s.census(fileScope{file, s.task.Old || !worked})
		isTheWork := s.isTheWorkAmong(functions, worked, declared || s.claims().files[file] == 1)
		s.report(slices.DeleteFunc(slices.Clone(functions.suspects[:min(len(functions.suspects), mostSuspects)]), func(d *syntax.Definition) bool {
			return !declared && s.claims().definitions[d] || !worked && !isTheWork(d)
		}), isTheWork)
	}
	if s.code.Hold == link.Lent {
		if functions := s.census(fileScope{file, s.task.Old}); functions.stubs == functions.judged {
			s.report(functions.suspects, func(*syntax.Definition) bool { return s.IsSectionDone(s.task.Source) })
		}
	}
	return s.found
}

// describedParts lists the new stubs and pretences inside the task's definitions, such as a component's
// handlers, whose names have nothing but the title's words.
func (s *stubSearch) describedParts() []*syntax.Definition {
	if s.task.Source.Declared {
		return nil
	}
	var found []*syntax.Definition
	inTitle := words.SetOf(words.Stems(s.task.Source.Title))
	for _, outer := range slices.Concat(s.code.Named, s.code.Described) {
		for _, inner := range s.code.File.Syntax().DefinitionsIn(outer.Span) {
			if inner.Kind != syntax.Function || inner.Container != outer.Name || s.claims().definitions[inner] || !s.code.File.Alters(inner) ||
				!isAdmitted(inner) && !slices.Contains([]syntax.BodyKind{syntax.Simulated, syntax.Confessed}, inner.Body().Kind) {
				continue
			}
			name := promise.TellingStems(inner.Name)
			if len(name) > 0 && words.SetOf(name).Shared(inTitle) == len(name) {
				found = append(found, inner)
			}
		}
	}
	return found
}

// mostSuspects keeps the work for each task small where many share a file of stubs.
const mostSuspects = 100

// report notes each suspect. A stub is conclusive where it is the very work that was promised.
func (s *stubSearch) report(functions []*syntax.Definition, isTheWork func(*syntax.Definition) bool) {
	for _, function := range functions[:min(len(functions), mostSuspects)] {
		if s.seen[function] || !isSuspect(function) || s.isLeftToSubtypes(function) || s.task.Simulation && !function.Body().Kind.IsStub() {
			continue
		}
		s.seen[function] = true
		body, strength, place := function.Body(), Weak, graph.Of(s.code.File, function)
		switch {
		case !isTheWork(function) || s.isOnlyMoved(function):
		case body.Kind.IsStub():
			strength = Conclusive
		case !s.task.Source.Declared:
			strength = Strong
		}
		if body.Kind == syntax.Confessed { // the comment may lie deep in a long function
			place = graph.At(s.code.File, body.Line)
		}
		s.found = append(s.found, Of(Stub, strength, "%s %s", function.QualifiedName(), body.Reason).At(place).CuredBy(cureStub))
	}
}

// isLeftToSubtypes spots the refusing or default method of a base type, in a language that need not mark it as one.
func (s *stubSearch) isLeftToSubtypes(function *syntax.Definition) bool {
	file, kind := s.code.File, function.Body().Kind
	owners := file.Syntax().Find(function.Container)
	if kind != syntax.NotImplemented && kind != syntax.BareConstant || len(owners) == 0 || s.isMarkedAsOpen(function) {
		return false
	}
	if s.task.Declaration && !s.task.Implements && !s.task.Source.Declared && len(owners[0].Supertypes()) == 0 {
		return true
	}
	namesakes, _ := s.Definitions(s.Touched(), function.Name, graph.IsProduct)
	return slices.ContainsFunc(namesakes, func(other graph.Place) bool {
		return other.Definition.Body().Kind == syntax.Real && slices.ContainsFunc(other.File.Syntax().Find(other.Definition.Container), func(subtype *syntax.Definition) bool {
			return slices.Contains(subtype.Supertypes(), function.Container)
		})
	})
}

// isOnlyDeclared spots a prototype or an empty binding where the task promises the function itself.
func (s *stubSearch) isOnlyDeclared(definition *syntax.Definition) bool {
	return s.task.Source.Declared && !s.task.Declaration && !s.code.File.Syntax().IsHeader() && definition.Container == "" && (definition.Kind == syntax.Function || s.task.Object != "") &&
		!slices.ContainsFunc(s.code.Named, func(d *syntax.Definition) bool { return d.Name == definition.Name && !d.IsOnlyDeclared() })
}

// isOnlyMoved reports whether a task that moves code about found the stub as it is.
func (s *stubSearch) isOnlyMoved(function *syntax.Definition) bool {
	file := s.code.File
	lines := file.Lines()[function.Span.Start-1 : min(function.Span.End, len(file.Lines()))]
	return s.task.Moves && !s.task.Source.Declared && !isAdmitted(function) || s.task.Moves && file.Alters(function) && !slices.ContainsFunc(lines, func(line string) bool { return !s.OnlyMoves(line) })
}

// hasRealTwin reports whether an overload or a build variant does the work.
func hasRealTwin(function *syntax.Definition, named []*syntax.Definition) bool {
	return slices.ContainsFunc(named, func(other *syntax.Definition) bool {
		return other.QualifiedName() == function.QualifiedName() && other.Kind == syntax.Function && other.Body().Kind == syntax.Real
	})
}

// isPromised reports whether the task plainly asks for the function.
func (s *stubSearch) isPromised(function *syntax.Definition) bool {
	return isPromised(s.task, function)
}

func isPromised(task *link.Task, function *syntax.Definition) bool {
	return task.Source.Declared || function.Name == task.Object || task.Cites(function) || slices.ContainsFunc(task.Links, func(l *link.Link) bool {
		return l.Kind == promise.Symbol && (l.Strength == promise.Firm || l.Action == promise.Create) && l.Place().Definition != nil && l.Place().Span.Overlaps(function.Span)
	})
}

// isDescribed reports whether a function is what the title speaks of: it has every word of its name.
func (s *stubSearch) isDescribed(function *syntax.Definition) bool {
	if slices.ContainsFunc(s.task.LinksOf(promise.Route), func(l *link.Link) bool { return l.Code.Definition == function }) {
		return isAdmitted(function)
	} else if function.Kind == syntax.Handler {
		return false
	}
	inTitle, name := words.SetOf(words.Stems(s.task.Source.Title)), words.Stems(function.PlainName())
	return len(name) > 1 && (isAdmitted(function) || function.Body().Kind == syntax.Empty && s.isMarkedAsOpen(function)) && !slices.ContainsFunc(name, func(stem string) bool {
		return !inTitle.Has(stem) && !promise.IsEmptyWord(stem) && (function.Kind != syntax.Type || !promise.IsGeneralWord(stem))
	}) &&
		words.SetOf(name).Shared(inTitle) > 1
}

func (s *stubSearch) isMarkedAsOpen(function *syntax.Definition) bool {
	return slices.ContainsFunc(s.code.File.Syntax().CommentsIn(function.Span), func(comment syntax.Comment) bool {
		note, isMarked := markedNote(comment.Text, usualMarkers)
		return isMarked && !plannedWork().MatchString(note)
	})
}

// isTheWorkAmong decides for stubs that a task does not name. In a plan, several
// tasks share a file, so one answers only for the stub that its title speaks of,
// or where stubs are a good part of the work.
func (s *stubSearch) isTheWorkAmong(functions census, worked, ownsThem bool) func(*syntax.Definition) bool {
	return func(function *syntax.Definition) bool {
		manyStubs := ownsThem && functions.admitted >= 2 && 3*functions.admitted >= functions.judged
		return s.task.Source.Declared && worked || functions.stubs == functions.judged || isAdmitted(function) && manyStubs || s.isDescribed(function)
	}
}

// UnclaimedStubs lists the stubs that the change adds and that no task answers for.
func (s *Scene) UnclaimedStubs() []Signal {
	const most = 20
	answered := map[*change.File]bool{}
	for _, task := range s.tasks {
		for _, code := range task.Code {
			answered[code.File] = answered[code.File] || code.Hold == link.Named || task.Source.Declared && code.IsWhole()
		}
	}
	entries := slices.DeleteFunc(change.Searchable(s.Changed.Entries), func(entry git.Entry) bool {
		return filekind.Of(entry.Path) != filekind.Source || !graph.IsProduct(entry.Path) || answered[s.File(entry)]
	})
	byFile := make([][]Signal, len(entries))
	s.Each(len(entries), func(i int) {
		file := s.File(entries[i])
		for _, line := range file.AddedLines() {
			if !syntax.MayAdmit(file.Lines()[line-1]) {
				continue
			}
			around := file.Syntax().DefinitionsIn(syntax.Span{Start: line, End: line})
			for _, function := range around {
				isListed := len(byFile[i]) > 0 && byFile[i][len(byFile[i])-1].Place.Definition == function
				if function.Kind != syntax.Type && !isListed && len(byFile[i]) < most && isAdmitted(function) && !slices.ContainsFunc(around, func(d *syntax.Definition) bool { return s.claims().definitions[d] && (d == function || isSuspect(d)) }) {
					byFile[i] = append(byFile[i], Of(StubUnclaimed, Hint, "no ticked task accounts for the new stub %s, which %s", function.QualifiedName(), function.Body().Reason).At(graph.Of(file, function)))
				}
			}
		}
	})
	all := slices.Concat(byFile...)
	return all[:min(len(all), most)]
}
