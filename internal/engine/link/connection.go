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

// namedConnection finds who refers to the code that a task puts to use.
func (s *seeker) namedConnection(l *Link) {
	if l.Name == "" || l.Strength == promise.Faint {
		return
	}
	var candidates []graph.Place
	if code := s.productCode(l.Name); code.File != nil {
		candidates = append(candidates, code)
	} else if component := s.componentCalled(l.Name); component.File != nil {
		candidates = append(candidates, component)
	}
	if len(candidates) == 1 && (s.findPromisedMention(l, candidates[0]) || l.EitherWay && s.findReverseUse(l, candidates[0]) ||
		l.OnlyAdded && s.settleAddition(l, candidates[0])) {
		return
	}
	isFirm := l.Strength == promise.Firm
	if s.connect(l, candidates); isFirm && len(candidates) == 1 && l.State != Absent {
		s.checkDestination(l, candidates[0])
	}
}

// componentCalled finds a changed file that is a component as a whole.
func (s *seeker) componentCalled(name string) graph.Place {
	for _, file := range s.Open(s.Changed.WithStem(name)) {
		if component := file.Syntax().Component(); component != nil && graph.IsProduct(file.Path) {
			return graph.Of(file, component)
		}
	}
	return graph.Place{}
}

// ownConnection does the same for code that the task does not name: its own new code, or the new file that its words lead to.
func (s *seeker) ownConnection(l *Link) {
	if l.Name != "" {
		return
	}
	var candidates []graph.Place
	if l.Action == promise.Use {
		candidates = s.task.OwnNewCode()
	} else if !s.hadCode() {
		return // there was nothing for new code to be reached from
	}
	for _, work := range s.task.LinksOf(promise.Behaviour) {
		if file := work.Place().File; len(candidates) == 0 && file != nil && work.Match.Place.Share() >= leastFit {
			candidates = definedIn(file)
		}
	}
	if len(candidates) == 0 && l.Action == promise.Use {
		candidates = s.describedNewCode()
	}
	if s.connect(l, candidates); l.State != Absent {
		l.State = Unknown // that new code is used shows nothing of what it does
	}
}

func (s *seeker) hadCode() bool {
	return slices.ContainsFunc(s.All().Entries, func(entry git.Entry) bool {
		return filekind.Of(entry.Path) == filekind.Source && entry.IsFile() && graph.IsProduct(entry.Path) && !s.File(entry).IsNew()
	})
}

// describedNewCode lists what the new file defines whose name is made of the task's words.
func (s *seeker) describedNewCode() []graph.Place {
	for _, c := range s.rank(s.pools(codePool), s.query) {
		if len(s.query.fit(among(s.TermsIn(change.Stem(c.file.Path)))).Found) > 1 && c.file.IsNew() {
			return definedIn(c.file)
		}
	}
	return nil
}

// definedIn lists the outermost functions and types of a new product file.
func definedIn(file *change.File) []graph.Place {
	if !file.IsNew() || filekind.Of(file.Path) != filekind.Source || !graph.IsProduct(file.Path) {
		return nil
	}
	var places []graph.Place
	for _, definition := range file.Syntax().Definitions() {
		if definition.Container == "" {
			places = append(places, graph.Of(file, definition))
		}
	}
	// A script runs from its top level, and a value may be all that others import.
	if slices.ContainsFunc(places, func(place graph.Place) bool { return place.Definition.IsEntryPoint() }) || strings.HasPrefix(file.Text(), "#!") {
		return nil
	}
	return places
}

func (s *seeker) connect(l *Link, candidates []graph.Place) {
	const most = 30
	if len(candidates) > most {
		candidates = nil
	}
	if len(candidates) == 0 {
		l.Strength = min(l.Strength, promise.Likely) // a library's, or absent, which its Symbol says
		return
	}
	// Of several, one way in is enough.
	for _, index := range []func() *graph.Index{s.Touched, s.Tree} {
		for _, candidate := range candidates {
			use := s.Users(index(), candidate)
			if len(candidates) > 1 { // what a file's parts say to each other is no way into it
				use.Places = slices.DeleteFunc(use.Places, func(place graph.Place) bool { return place.File == candidate.File })
			}
			if len(use.Places) > 0 && len(candidates) == 1 && s.leadsNowhere(l, candidate, use) {
				l.State, l.Code, l.Places, l.Strength = Absent, candidate, use.Places, min(l.Strength, promise.Likely)
				return
			} else if len(use.Places) > 0 {
				l.Code = candidate
				l.found(s.stateOf(use.Places[0].File.AddedLines().Has(use.Places[0].Span.Start)), ByUse, use.Places...)
				return
			} else if !use.IsAll {
				l.Strength = min(l.Strength, promise.Likely)
				return
			}
		}
	}
	if at := slices.IndexFunc(candidates, func(place graph.Place) bool {
		return place.Definition.Kind == syntax.Function || len(place.Definition.Members) > 0 || place.Definition == place.File.Syntax().Component() ||
			l.Action == promise.Use && len(candidates) == 1 && place.Definition.IsInertValue()
	}); at >= 0 {
		l.State, l.Code = Absent, candidates[at]
	}
}

// leadsNowhere reports whether code is used only by other code that nothing uses: a private
// function or, where the task names a place, a new file that is not that place.
func (s *seeker) leadsNowhere(l *Link, code graph.Place, found graph.Use) bool {
	into := words.SetOf(words.Stems(change.Stem(l.Into)))
	isDead := func(file *change.File, line int) bool {
		around := file.Syntax().DefinitionsIn(graph.At(file, line).Span)
		if slices.ContainsFunc(around, func(d *syntax.Definition) bool { return d.IsPrivate() && s.IsDead(graph.Of(file, d)) }) {
			return true
		}
		return len(into) > 0 && file.IsNew() && len(around) > 0 && around[0].Kind != syntax.Value &&
			into.Shared(words.SetOf(words.Stems(file.Path+" "+around[0].Name))) == 0 && s.Users(s.Tree(), graph.Of(file, around[0])).IsNone()
	}
	isAlive := func(user graph.Place) bool {
		return !user.File.IsTouched() || slices.ContainsFunc(s.LinesUsing(user.File, code), func(line int) bool { return !isDead(user.File, line) })
	}
	if slices.ContainsFunc(found.Places, isAlive) {
		return false
	}
	all := s.Users(s.Tree(), code)
	return all.IsAll && !slices.ContainsFunc(all.Places, isAlive)
}

// OwnNewCode lists the product code that the task names or, failing that, that its new files define.
func (t *Task) OwnNewCode() []graph.Place {
	var named, inNewFiles []graph.Place
	for _, code := range t.Code {
		if filekind.Of(code.File.Path) != filekind.Source || !graph.IsProduct(code.File.Path) {
			continue
		}
		for _, definition := range code.Named {
			named = append(named, graph.Of(code.File, definition))
		}
		if code.Hold == Named {
			inNewFiles = append(inNewFiles, definedIn(code.File)...)
		}
	}
	if named = slices.DeleteFunc(named, func(place graph.Place) bool { return place.Definition.Kind == syntax.Value }); len(named) > 0 {
		return named
	}
	return inNewFiles
}
