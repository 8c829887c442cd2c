package link

import (
	"cmp"
	"path"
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

// symbol looks for a name from the task's prose: defined in the task's files or
// in changed code, used on a new line, defined or used anywhere, or under a like name.
func (s *seeker) symbol(l *Link) {
	switch {
	case s.task.OnlyTests && l.Action == promise.Check:
		s.testedSymbol(l)
	case s.findChangedDefinition(l), s.findNewUse(l), s.findEditedBlock(l):
	case l.Strength == promise.Faint && l.Action != promise.Substitute:
	case s.findLikeNamedFile(l, s.Changed), s.findOldDefinition(l), s.findLikeDefinition(l), s.findShortened(l), s.findOldUse(l), s.findLikeNamedFile(l, s.All()):
	case promise.NamesTests(l.Name) && s.findInTests(l):
	case l.Action != promise.Create && s.firstWithFewer(searchName(l)).File != nil:
		l.Action, l.Strength = promise.Former, promise.Faint // the old name, as in "update the callers of"
	case s.Tree().IsComplete:
		l.State, l.Nearest = Absent, s.nearestDefinition(l.Name, s.scope[:min(len(s.scope), mostInScope)])
		l.Lacking = s.wordsNotInChange(l)
	}
}

// findInTests serves a task about other work, which names a test or a class of tests on the side.
func (s *seeker) findInTests(l *Link) bool {
	places := s.TestsNaming(s.Tree(), searchName(l))
	if len(places) > 0 {
		l.found(s.stateOf(places[0].File.IsTouched()), ByUse, places[0])
		l.Strength = min(l.Strength, promise.Likely)
	}
	return len(places) > 0
}

// wordsNotInChange lists the telling words of a symbol that stand in no changed file which may hold it.
func (s *seeker) wordsNotInChange(l *Link) []string {
	var lacking []string
	index := s.Touched()
	for _, t := range s.nameQueries[nameOf(l.Promise)].terms {
		if !t.General && !slices.ContainsFunc(index.With(t.id), func(at int32) bool { return s.mayHold(index.Files[at].Path) }) {
			lacking = append(lacking, t.Text)
		}
	}
	return lacking
}

// symbolStandIn takes the task's word for it that a missing symbol was "implemented as" another, or finds the class that it was to be.
func (s *seeker) symbolStandIn(l *Link) {
	for _, find := range []func(*Link) graph.Place{s.substitute, s.implementerOf} {
		if l.State != Absent {
			return
		}
		if place := find(l); place.Definition != nil {
			l.found(s.stateOf(place.File.Alters(place.Definition)), ByStandIn, place)
		}
	}
}

// mostInScope bounds the files of a named folder that are parsed for one symbol.
const mostInScope = 20

// mayHold reports whether a file is of a sort in which the task's symbols count.
func (s *seeker) mayHold(name string) bool {
	if syntax.IsTestPath(name) && !s.task.OnlyTests && !s.task.Has(promise.Test) && !slices.ContainsFunc(s.scope, func(file *change.File) bool { return file.Path == name }) {
		return false
	}
	return s.isOfItsLanguage(name)
}

// isOfItsLanguage is false where the task names its source files, and they are
// all in another language: a client's namesake is no evidence of a server's work.
func (s *seeker) isOfItsLanguage(name string) bool {
	family := ""
	for _, p := range s.task.Promises {
		if p.Kind != promise.File || p.Strength != promise.Firm {
			continue
		}
		if filekind.Of(p.Target.Path) != filekind.Source || family != "" && family != filekind.Family(p.Target.Path) {
			return true
		}
		family = filekind.Family(p.Target.Path)
	}
	return family == "" || family == filekind.Family(name)
}

func (s *seeker) findChangedDefinition(l *Link) bool {
	if l.Form == promise.Literal {
		return false
	}
	var places []graph.Place
	for _, file := range s.scope[:min(len(s.scope), mostInScope)] {
		for _, definition := range s.DefinitionsIn(file, l.Name) {
			places = append(places, graph.Of(file, definition))
		}
	}
	isWorked := func(place graph.Place) bool {
		return s.task.Old || place.File.Alters(place.Definition) || place.File.Old.Path != place.File.Path
	}
	if !slices.ContainsFunc(places, isWorked) {
		places, _ = s.Definitions(s.Touched(), l.Name, s.mayHold)
	}
	if len(places) == 0 && l.Action == promise.Create && len(s.scope) == 0 { // a helper for tests
		places, _ = s.Definitions(s.Touched(), l.Name, syntax.IsTestPath)
	}
	return s.pickDefinition(l, slices.DeleteFunc(places, func(place graph.Place) bool { return !isWorked(place) }))
}

func (s *seeker) findOldDefinition(l *Link) bool {
	if l.Form == promise.Literal {
		return false
	}
	var places []graph.Place
	for _, file := range s.scope[:min(len(s.scope), mostInScope)] {
		for _, definition := range s.DefinitionsIn(file, l.Name) {
			places = append(places, graph.Of(file, definition))
		}
	}
	if len(places) == 0 && s.isTheWork(l) {
		places, _ = s.Definitions(s.Tree(), l.Name, s.mayHold)
	}
	return s.pickDefinition(l, places)
}

// isTheWork reports whether the task answers for a definition that the change leaves alone.
func (s *seeker) isTheWork(l *Link) bool {
	return l.Strength == promise.Firm || l.Strength == promise.Likely && l.Origin == promise.Title && l.Action.IsWork() && !s.ChangesCode()
}

// pickDefinition picks, among several of one name, the one whose path has the most words of
// the task and its heading. Past that, the real one has the benefit of the doubt.
func (s *seeker) pickDefinition(l *Link, places []graph.Place) bool {
	if len(places) == 0 {
		return false
	}
	inPath := func(place graph.Place) int {
		if !graph.IsProduct(place.File.Path) || place.Definition.Body().Kind == syntax.Idiom {
			return 0
		}
		ids := s.TermsIn(change.Stem(place.File.Path))
		return len(slices.DeleteFunc(s.query.telling(), func(id words.ID) bool { return !slices.Contains(ids, id) }))
	}
	best := slices.MaxFunc(places, func(a, b graph.Place) int { return cmp.Or(inPath(a)-inPath(b), preference(a)-preference(b)) })
	var definitions []*syntax.Definition
	for _, place := range places {
		if place.File == best.File {
			definitions = append(definitions, place.Definition)
		}
	}
	s.defined(l, best.File, definitions)
	return true
}

func preference(place graph.Place) int {
	rank := 0
	if graph.IsProduct(place.File.Path) {
		rank += 4
	}
	if body := place.Definition.Body().Kind; place.Definition.Kind != syntax.Value && body != syntax.Idiom {
		if rank++; !body.IsStub() {
			rank++
		}
	}
	return rank
}

// defined records a symbol's definition, and claims its code.
func (s *seeker) defined(l *Link, file *change.File, definitions []*syntax.Definition) {
	definitions = s.meant(file, definitions)
	l.found(s.stateOf(file.Alters(definitions[0]) || file.Old.Path != file.Path), ByName, graph.Of(file, definitions[0]))
	staysInPart := s.task.Source.Declared && (l.Action == promise.Shrink || l.Action == promise.Trim)
	if staysInPart || l.Action.IsWork() && (s.isTheWork(l) || l.State == Worked) {
		code := s.claim(file, Part)
		code.Named = append(code.Named, definitions...)
	}
}

// meant narrows definitions of one name, such as overloads, to those that the
// change worked on, if it worked on any.
func (s *seeker) meant(file *change.File, definitions []*syntax.Definition) []*syntax.Definition {
	altered := slices.DeleteFunc(slices.Clone(definitions), func(d *syntax.Definition) bool { return !file.Alters(d) })
	if len(altered) == 0 || s.task.Old {
		return definitions
	}
	return altered
}

// searchName is the part of a symbol that stands in code as one identifier.
func searchName(l *Link) string { return strings.TrimLeft(graph.LastPart(l.Name), "-") }

// findLikeNamedFile serves a component, module or package, which its file or folder defines.
func (s *seeker) findLikeNamedFile(l *Link, index *change.Index) bool {
	for _, entry := range index.WithStem(searchName(l)) {
		if entry.IsFile() && s.mayHold(entry.Path) && filekind.Of(entry.Path) != filekind.Prose {
			file := s.File(entry)
			l.found(s.stateOf(s.workedOn(file)), ByName, graph.Place{File: file})
			if definitions := s.DefinitionsIn(file, l.Name); l.State == Unchanged && file.IsTouched() && len(definitions) > 0 {
				s.defined(l, file, definitions)
			}
			return true
		}
	}
	for _, folder := range slices.Concat(index.FoldersNamed(searchName(l)), index.FoldersNamed(l.Name)) {
		if code := change.Searchable(index.Under(folder)); len(code) > 0 {
			l.found(s.stateOf(s.TouchesFolder(folder)), ByName, graph.Place{File: s.File(code[0])})
			return true
		}
	}
	return false
}

// findLikeDefinition looks for a changed definition with nearly the same name.
func (s *seeker) findLikeDefinition(l *Link) bool {
	const mostRead, leastLike = 6, 0.66
	wanted, ids := partsOf(searchName(l)), s.nameQueries[nameOf(l.Promise)].telling()
	if len(wanted.subject) == 0 || len(ids) == 0 || l.Form == promise.Literal || s.task.OnlyTests || l.Origin != promise.Title && l.Action != promise.Create {
		return false
	}
	entries := slices.DeleteFunc(s.Touched().WithAll(ids), func(entry git.Entry) bool {
		return !s.mayHold(entry.Path) || filekind.Of(entry.Path) != filekind.Source
	})
	bestScore := 0.0
	for _, file := range s.Open(entries[:min(len(entries), mostRead)]) {
		lines := s.added(file).code[ids[0]]
		for _, line := range lines[:min(len(lines), mostInScope)] {
			for _, definition := range file.Syntax().DefinitionsIn(syntax.Span{Start: line, End: line}) {
				if score := wanted.likeness(partsOf(definition.Name)); definition.Line == line && wanted.sharesRole(partsOf(definition.Name)) && score >= leastLike && score > bestScore {
					bestScore = score
					l.found(Worked, ByStandIn, graph.Of(file, definition))
				}
			}
		}
	}
	return bestScore > 0
}

// findShortened finds the name without what its type, package or file already says: LoanStore.list for list_loans.
func (s *seeker) findShortened(l *Link) bool {
	wanted := words.Stems(searchName(l))
	for _, file := range s.scope[:min(len(s.scope), mostInScope)] {
		if len(wanted) < 2 || filekind.Of(file.Path) != filekind.Source {
			continue
		}
		for _, definition := range file.Syntax().Definitions() {
			own, around := words.SetOf(words.Stems(definition.Name)), words.SetOf(words.Stems(definition.Container+" "+path.Base(path.Dir(file.Path))+" "+change.Stem(file.Path)))
			if definition.Kind != syntax.Value && len(own) > 0 && own.Has(wanted[0]) && own.Shared(words.SetOf(wanted)) == len(own) && file.Alters(definition) &&
				!slices.ContainsFunc(wanted, func(stem string) bool { return !own.Has(stem) && !around.Has(stem) }) {
				l.found(Worked, ByStandIn, graph.Of(file, definition))
				return true
			}
		}
	}
	return false
}

// productCode finds a function or type of the product by its name.
func (s *seeker) productCode(name string) graph.Place {
	for _, index := range []func() *graph.Index{s.Touched, s.Tree} {
		places, _ := s.Definitions(index(), name, graph.IsProduct)
		places = slices.DeleteFunc(places, func(place graph.Place) bool {
			return place.Definition.Kind == syntax.Value || place.Definition.IsTestCode()
		})
		if len(places) > 0 {
			return slices.MaxFunc(places, func(a, b graph.Place) int { return preference(a) - preference(b) })
		}
	}
	return graph.Place{}
}
