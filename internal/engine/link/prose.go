package link

import (
	"slices"
	"sync"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
)

// Match is how well the code has a task's words, at each distance from the best place.
type Match struct {
	// Anchored is set where the task names or is lent files, or names code, that the change worked on.
	// The search then stays there.
	Anchored bool
	// Name is the fit of the best definition's name or test's title alone, and Place that of its code.
	Name, Place Fit
	// Change is the fit of what the change adds to the best few files.
	Change Fit
	// Files is the fit of the whole of those files, and of the changed ones that they import.
	Files func() Fit
	// Untouched is the fit of the whole of the files that the task leads to by name, and that the change leaves alone.
	Untouched func() Fit
	// Tree is the fit of the best one file at head, and its place. Anywhere is that of all files together.
	// Both read the whole repository.
	Tree     func() (Fit, graph.Place)
	Anywhere func() Fit
	// Rival is the task that the best place fits better, if there is one.
	Rival *Task
}

// prose finds the code or document that a task's words describe.
func (s *seeker) prose(l *Link) {
	kind := codePool
	if l.Kind == promise.Document {
		kind = documentPool
	}
	q, anchors := s.unnamedWords(), s.anchors()
	m := s.newMatch(q, func(name string) bool { return !syntax.IsTestPath(name) && s.isOfItsLanguage(name) })
	l.Match, l.Way, l.State, m.Anchored = m, ByWords, Absent, len(anchors) > 0
	var ranked []*candidate
	switch {
	case m.Anchored:
		ranked = s.rankAmong(anchors, q)
	case s.task.Old:
		ranked = s.rankTree(q, graph.IsProduct)
	default:
		ranked = slices.DeleteFunc(s.rank(s.pools(kind), q), func(c *candidate) bool { return !s.isOfItsLanguage(c.file.Path) })
	}
	if kind == documentPool && !m.Anchored && len(ranked) == 0 {
		ranked = s.rankComments(q)
	}
	m.Change = q.fit(anyHas(ranked))
	if (l.Action == promise.Shrink || s.task.KeepsBehaviour || s.namesWhatWent()) && !s.task.Old {
		m.Change = q.fit(anyHas(slices.Concat(ranked, s.rank(s.pools(removedPool), q))))
	}
	m.Files = sync.OnceValue(func() Fit { return q.fit(anyHas(s.withImported(ranked, anchors))) })
	state, shown := Worked, ranked
	if kind == codePool && s.catchesUp(m) {
		state, shown = Unchanged, s.rankEarlier(s.scope, q, graph.IsProduct)
	}
	if len(shown) == 0 {
		return
	}
	l.State = state
	for _, c := range shown {
		l.Places = append(l.Places, graph.At(c.file, c.bestLine(q)))
	}
	s.describe(l, shown[0], q)
}

func (s *seeker) namesWhatWent() bool {
	return slices.ContainsFunc(s.task.Links, func(l *Link) bool { return l.Kind == promise.Symbol && l.Action == promise.Former })
}

// catchesUp reports whether the work can only have landed earlier, so that it is the code at head that is to be judged.
func (s *seeker) catchesUp(m *Match) bool {
	return !s.task.Old && !m.Anchored && !s.ChangesCode() && m.Change.Share() < leastFit
}

// rankEarlier ranks the task's own files or, where it has none, those of head's that keep accepts.
func (s *seeker) rankEarlier(own []*change.File, q query, keep func(path string) bool) []*candidate {
	if len(own) > 0 {
		return s.rankAmong(own, q)
	}
	return s.rankTree(q, func(name string) bool { return keep(name) && s.isOfItsLanguage(name) })
}

// unnamedWords leaves out the name of what was found under another, and of where code was found to be wired in.
func (s *seeker) unnamedWords() query {
	q := query{slices.Clone(s.query.terms)}
	for _, l := range s.task.Links {
		if l.State == Worked && l.Kind == promise.Connection {
			into := words.SetOf(words.Split(l.Into))
			q.terms = slices.DeleteFunc(q.terms, func(t term) bool { return into.Has(t.Text) })
		}
		if l.State == Worked && l.Way == ByStandIn {
			q.terms = slices.DeleteFunc(q.terms, func(t term) bool { return t.IsName() && words.Fold(t.Text) == words.Fold(nameOf(l.Promise)) })
		}
	}
	return q
}

func (s *seeker) newMatch(q query, keep func(path string) bool) *Match {
	return &Match{
		Files:     func() Fit { return q.fit(among(nil)) },
		Untouched: sync.OnceValue(func() Fit { return q.fit(anyHas(s.untouched())) }),
		Tree: sync.OnceValues(func() (Fit, graph.Place) {
			ranked := s.rankTree(q, keep)
			if len(ranked) == 0 {
				return q.fit(among(nil)), graph.Place{}
			}
			return q.fit(ranked[0].has), graph.At(ranked[0].file, ranked[0].bestLine(q))
		}),
		Anywhere: sync.OnceValue(func() Fit {
			return q.fit(func(id words.ID) bool {
				return !s.Tree().IsComplete || slices.ContainsFunc(s.Tree().With(id), func(at int32) bool { return keep(s.Tree().Files[at].Path) })
			})
		}),
	}
}

// untouched is the whole of each file in which a promise of the task's own was found unchanged.
func (s *seeker) untouched() []*candidate {
	const most = 8
	var whole []*candidate
	for _, l := range s.task.Links {
		isOwn := l.Way == ByName || !s.ChangesCode()
		if file := l.Place().File; l.State == Unchanged && l.Match == nil && isOwn && l.Strength > promise.Faint && file != nil && len(whole) < most {
			whole = append(whole, s.wholeOf(file))
		}
	}
	return whole
}

// anchors lists the files in which the task's other promises were found worked on.
func (s *seeker) anchors() []*change.File {
	files := slices.DeleteFunc(slices.Clone(s.scope), func(file *change.File) bool { return !s.task.Old && !file.IsTouched() })
	for _, l := range s.task.Links {
		if place := l.Place(); l.State == Worked && l.Kind != promise.Test && isAnchor(l) && place.File != nil && !slices.Contains(files, place.File) {
			files = append(files, place.File)
		}
	}
	return files
}

// isAnchor reports whether the task's work is sure to be where the promise was found.
func isAnchor(l *Link) bool {
	return l.Strength == promise.Firm || l.Origin == promise.Title && l.Way == ByName && l.Strength == promise.Likely
}

// added is what the change adds to a file or, for an old tick, all of it.
func (s *seeker) added(file *change.File) *candidate {
	if s.task.Old || !file.IsTouched() {
		return s.wholeOf(file)
	}
	return s.addedTo(file)
}

func (s *seeker) rankAmong(files []*change.File, q query) []*candidate {
	const mostRead = 500
	if len(files) == 1 {
		return []*candidate{s.added(files[0])}
	}
	var candidates []*candidate
	for _, file := range files[:min(len(files), mostRead)] {
		if c := s.added(file); !slices.Contains(candidates, c) {
			candidates = append(candidates, c)
		}
	}
	return s.rank(plainPool(candidates), q)
}

// rankComments serves a document that is written as comments in the code.
func (s *seeker) rankComments(q query) []*candidate {
	var ranked []*candidate
	for _, c := range s.rank(s.pools(codePool), q) {
		if len(c.remarks) > 0 {
			ranked = append(ranked, &candidate{file: c.file, code: c.remarks, path: c.path, lines: c.lines})
		}
	}
	return ranked
}

// withImported is the whole of some files, and of the project's files that they import.
func (s *seeker) withImported(ranked []*candidate, anchors []*change.File) []*candidate {
	const mostFiles, mostImported = 8, 30
	files := slices.Clone(anchors[:min(len(anchors), mostFiles)])
	for _, c := range ranked {
		files = append(files, c.file)
	}
	var whole []*candidate
	for _, file := range files {
		whole = append(whole, s.wholeOf(file))
	}
	for _, file := range anchors[:min(len(anchors), mostFiles)] {
		for _, imported := range s.Imports(file) {
			for _, name := range imported.Paths {
				if imported.Origin == syntax.Inside && s.Touches(name) && len(whole) < mostImported {
					whole = append(whole, s.wholeOf(s.FileAt(name)))
				}
			}
		}
	}
	return whole
}

// describe narrows the best place to the function around it, which the task then answers for.
func (s *seeker) describe(l *Link, best *candidate, q query) {
	place := &l.Places[0]
	if l.Kind == promise.Behaviour {
		if named := s.namedFunctionAsGood(best, q, place.Span.Start); named != nil {
			*place = graph.At(best.file, named.Line)
		}
	}
	span := syntax.Span{Start: place.Span.Start - linesAbove, End: place.Span.Start + linesBelow}
	if place.Span.Start > 0 && filekind.Of(best.file.Path) == filekind.Source && l.Kind == promise.Behaviour {
		for _, definition := range best.file.Syntax().DefinitionsIn(place.Span) {
			if definition.Kind == syntax.Function || definition.Kind == syntax.Handler || definition.Kind == syntax.Type && definition.Line == place.Span.Start {
				place.Definition = definition // the innermost comes last
			}
		}
	}
	if definition := place.Definition; definition != nil {
		span = syntax.Span{Start: min(span.Start, definition.Span.Start), End: definition.Span.End}
		l.Match.Name = q.fit(among(s.TermsIn(definition.QualifiedName())))
		if definition.Line == place.Span.Start {
			place.Span = definition.Span
		}
	}
	l.Match.Place = q.fit(best.within(span))
}

// namedFunctionAsGood is a function that the task names, and that has its words no worse than the lines around another place.
func (s *seeker) namedFunctionAsGood(c *candidate, q query, line int) *syntax.Definition {
	code := s.code[c.file]
	if code == nil || slices.ContainsFunc(code.Named, func(d *syntax.Definition) bool { return d.Span.Contains(line) }) {
		return nil
	}
	elsewhere := q.fit(c.within(syntax.Span{Start: line - linesAbove, End: line + linesBelow}))
	for _, d := range code.Named {
		if d.Kind == syntax.Function && q.fit(c.within(d.Span)).Weight >= elsewhere.Weight {
			return d
		}
	}
	return nil
}

// leastFit is the share of a task's words that a place must have for the task to answer for it.
const leastFit = 0.5

// shareOut gives each definition and test to the task that it fits best, so that
// one function does not serve five tasks. A task shares freely with its sub-tasks.
func shareOut(tasks []*Task) {
	const clearlyBetter = 0.25
	type bid struct {
		task *Task
		link *Link
	}
	worth := func(l *Link) float64 { return l.Match.Place.Share() + l.Match.Name.Share() }
	best := map[graph.Place]bid{}
	var bids []bid
	for _, task := range tasks {
		for _, l := range task.Links {
			if l.Match != nil && l.Name == "" && (l.Place().Definition != nil || l.Place().Test != nil) {
				bids = append(bids, bid{task, l})
			}
		}
	}
	key := func(l *Link) graph.Place { return graph.Place{Definition: l.Place().Definition, Test: l.Place().Test} }
	for _, b := range bids {
		if known, ok := best[key(b.link)]; len(b.task.Source.Children) == 0 && (!ok || worth(b.link) > worth(known.link)) {
			best[key(b.link)] = b
		}
	}
	for _, b := range bids {
		winner, place := best[key(b.link)], b.link.Place()
		switch {
		case winner.link != nil && worth(winner.link) > worth(b.link)+clearlyBetter && winner.task.Source.Parent != b.task.Source && !winner.task.IsTwinOf(b.task):
			b.link.Match.Rival = winner.task
		case place.Definition != nil && b.link.Match.Place.Share() >= leastFit:
			b.task.describes(place)
		}
	}
}

func (t *Task) describes(place graph.Place) {
	at := slices.IndexFunc(t.Code, func(code *Code) bool { return code.File == place.File })
	if at < 0 {
		at, t.Code = len(t.Code), append(t.Code, &Code{File: place.File})
	}
	t.Code[at].Described = append(t.Code[at].Described, place.Definition)
}
