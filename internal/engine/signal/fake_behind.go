package signal

import (
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/link"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
)

var fakeBehind = Detector{
	ID:  "fake-behind",
	Doc: "The task's code hands its work to a stub in another file, or to an interface that only a fake implements.",
	Run: func(s *Scene, task *link.Task) []Signal {
		if task.Skeleton || task.Simulation || task.OnlyTests {
			return nil
		}
		var found []Signal
		for _, code := range task.Code {
			if filekind.Of(code.File.Path) != filekind.Source || !graph.IsProduct(code.File.Path) {
				continue
			}
			for _, definition := range slices.Concat(code.Named, code.Described) {
				found = append(found, s.stubBehind(task, graph.Of(code.File, definition))...)
			}
			if code.Hold == link.Named && s.mayRestOnDouble(task, code.File) {
				found = append(found, s.onlyFakes(code.File, []syntax.Span{{Start: 1, End: len(code.File.Lines())}}, s.newContracts())...)
			}
		}
		return append(found, eachLink(task, func(l *link.Link) []Signal { return s.fakesBehindName(task, l) }, promise.Symbol)...)
	},
}

func (s *Scene) mayRestOnDouble(task *link.Task, file *change.File) bool {
	return file.IsNew() && graph.IsProduct(file.Path) && !task.Source.Declared && !task.Declaration && (s.hasDoubles() || namesAbsentThing(task))
}

// fakesBehindName looks behind a new definition that the title names. The title must speak of the
// interface or its methods, or of something that is absent: a service may well use one that is another task's.
func (s *Scene) fakesBehindName(task *link.Task, l *link.Link) []Signal {
	file, named := l.Place().File, l.Place().Definition
	if l.Way != link.ByName || l.Origin != promise.Title || named == nil || named.IsDouble() || task.Names(file) || !s.mayRestOnDouble(task, file) {
		return nil
	}
	spans := []syntax.Span{named.Span}
	for _, member := range named.Members {
		spans = append(spans, member.Span)
	}
	inTitle := words.SetOf(words.Stems(strings.ReplaceAll(task.Source.Title, named.Name, "")))
	contracts := slices.DeleteFunc(slices.Clone(s.newContracts()), func(contract graph.Place) bool {
		isSpokenOf := func(d *syntax.Definition) bool { return slices.ContainsFunc(promise.TellingStems(d.Name), inTitle.Has) }
		return !namesAbsentThing(task) && !isSpokenOf(contract.Definition) && !slices.ContainsFunc(contract.Definition.Members, isSpokenOf)
	})
	return s.onlyFakes(file, spans, contracts)
}

// namesAbsentThing reports whether the title has a name, such as a service's, that no code has. A stand-in may then go by any name.
func namesAbsentThing(task *link.Task) bool {
	return slices.ContainsFunc(task.LinksOf(promise.Symbol), func(l *link.Link) bool {
		return l.State == link.Absent && l.Origin == promise.Title && l.Strength > promise.Faint && !l.Action.TakesAway()
	})
}

// stubBehind follows a function that only calls another. Where it also checks its input or
// arranges the result, the other must admit to being a stub, and be no other task's.
func (s *Scene) stubBehind(task *link.Task, function graph.Place) []Signal {
	const mostHops = 3
	at, onlyForwards := function, true
	for range mostHops {
		targets, forwards := s.workersOf(at)
		targets = slices.DeleteFunc(targets, func(callee graph.Place) bool {
			return callee.Definition.Kind != syntax.Function || callee.Definition.IsOnlyDeclared()
		})
		if len(targets) != 1 {
			return nil
		}
		if at, onlyForwards = targets[0], onlyForwards && forwards; !at.Definition.Body().Kind.IsStub() {
			continue
		}
		strength, verb := Weak, "only calls"
		switch isOwn := isAdmitted(at.Definition) && !s.claims().definitions[at.Definition]; {
		case !onlyForwards && !isOwn:
			return nil
		case !onlyForwards:
			verb = "leaves its work to"
		case isOwn && isPromised(task, function.Definition):
			strength = Conclusive
		}
		return []Signal{Of(Stub, strength, "%s %s %s in %s, which %s", function.Definition.QualifiedName(), verb, at.Definition.Name, at.File.Path, at.Definition.Body().Reason).
			At(function, at).CuredBy(cureStub)}
	}
	return nil
}

// workersOf finds what a function hands all its work to. With forwards, it does nothing else at all.
func (s *Scene) workersOf(function graph.Place) (targets []graph.Place, forwards bool) {
	call, forwards := function.Definition.Forward()
	if !forwards {
		sole, local, ok := function.Definition.SoleCall()
		if !ok {
			return nil, false
		}
		for _, definition := range local {
			targets = append(targets, graph.Of(function.File, definition))
		}
		call = sole
	}
	if len(targets) == 0 {
		_, targets = s.Resolve(function.File, call)
	}
	return targets, forwards
}

// findDoubles reports whether the change's product code so much as names a stand-in, which spares most changes the search.
func (s *Scene) findDoubles() bool {
	return slices.ContainsFunc(s.Open(s.Touched().Files), func(file *change.File) bool {
		return graph.IsProduct(file.Path) && syntax.MayHoldDouble(file.Text())
	})
}

// findNewContracts lists the interfaces of the product's new files.
func (s *Scene) findNewContracts() []graph.Place {
	const mostRead = 40
	var entries []git.Entry
	for _, keyword := range syntax.InterfaceWords() {
		entries = append(entries, s.Touched().Naming(keyword)...)
	}
	var contracts []graph.Place
	for _, file := range s.Open(entries[:min(len(entries), mostRead)]) {
		if file.IsNew() && graph.IsProduct(file.Path) && filekind.Of(file.Path) == filekind.Source {
			for _, definition := range file.Syntax().Definitions() {
				if definition.IsInterface() {
					contracts = append(contracts, graph.Of(file, definition))
				}
			}
		}
	}
	return contracts
}

// onlyFakes finds, among new interfaces, one that some lines of a file rely on, and that no real code implements.
func (s *Scene) onlyFakes(file *change.File, spans []syntax.Span, contracts []graph.Place) []Signal {
	for _, place := range contracts {
		contract := place.Definition
		if !words.Holds(file.Text(), contract.Name) || !slices.ContainsFunc(contract.Members, func(method *syntax.Definition) bool { return isCalledIn(file, spans, method) }) {
			continue
		}
		types, isAll := s.Implementations(place)
		if isAll && len(types) > 0 && !slices.ContainsFunc(types, func(place graph.Place) bool { return !place.Definition.IsDouble() && !place.Definition.DoesNothing() }) {
			return []Signal{Of(Stub, Strong, "the work is handed to %s, which only the stand-in %s implements", contract.Name, types[0].Definition.Name).
				At(types[0], place).CuredBy("write the real one")}
		}
	}
	return nil
}

func isCalledIn(file *change.File, spans []syntax.Span, method *syntax.Definition) bool {
	return method.Kind == syntax.Function && slices.ContainsFunc(file.Syntax().Mentions(method.Name), func(line int) bool {
		at := syntax.Span{Start: line, End: line}
		return slices.ContainsFunc(spans, at.Overlaps) && slices.ContainsFunc(file.Syntax().CallsIn(at), func(call syntax.Call) bool { return call.Name == method.Name })
	})
}
