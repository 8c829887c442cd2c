package link

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
	"github.com/org/checkpoint-action/internal/support/memo"
)

// findStandIn looks, in the whole tree, for the work of a file that does not
// exist. Half of the files that plans name and nobody makes were done under another name.
func (s *seeker) findStandIn(l *Link) {
	if l.State != Absent {
		return
	}
	name := l.Target.Path
	for _, find := range []func(*Link) graph.Place{s.substitute, s.definerOf, s.implementerOf, s.inlineTestsOf, s.testsOfSubject, s.userOfType, s.likeNamed, s.holderOfName} {
		// Where the code itself shows what the file was to be, a like name proves nothing.
		if l.Target.Folder || l.Strength == promise.Faint || l.Code.File != nil {
			break
		}
		if place := find(l); place.File != nil {
			l.found(s.stateOf(place.File.IsTouched()), ByStandIn, place)
			s.scope = append(s.scope, place.File)
			return
		}
	}
	l.Nearest = s.nearestFile(name)
	mayHoldWork := func(at int32) bool {
		other := s.Tree().Files[at].Path
		return canStandIn(name, other) || filekind.GeneratesCode(other) && s.Touches(other) && !syntax.IsTestPath(name)
	}
	q := s.nameQueries[nameOf(l.Promise)]
	if !syntax.IsTestPath(name) && len(q.terms) == 1 && q.terms[0].General {
		return // a name such as handlers.go only says how files are sorted
	}
	for _, t := range q.terms {
		if !stockStems.Has(t.Text) && !slices.ContainsFunc(s.Tree().With(t.id), mayHoldWork) {
			l.Lacking = append(l.Lacking, t.Text)
		}
	}
}

// canStandIn reports whether a file is of the language and the sort of a missing one.
func canStandIn(missing, name string) bool {
	return filekind.Family(name) == filekind.Family(missing) && syntax.IsTestPath(name) == syntax.IsTestPath(missing) && !filekind.IsToolState(name)
}

// substitute is the file that the task itself gives instead, as in "covered by".
func (s *seeker) substitute(*Link) graph.Place {
	for _, other := range s.task.Links {
		if other.Action == promise.Substitute && (other.State == Worked || other.State == Unchanged) {
			return other.Place()
		}
	}
	return graph.Place{}
}

// definerOf finds where the code stands that the missing file is named after, or that the task says it makes.
func (s *seeker) definerOf(l *Link) graph.Place {
	missing := l.Target.Path
	stem, _, _ := strings.Cut(path.Base(missing), ".")
	for _, other := range s.task.LinksOf(promise.Symbol) {
		place := other.Place()
		isOwn := other.Action == promise.Create || words.Fold(other.Name) == words.Fold(stem)
		if isOwn && place.Definition != nil && other.Way == ByName && other.Strength == promise.Firm && canStandIn(missing, place.File.Path) {
			return place
		}
	}
	if len(words.Split(change.Stem(missing))) < 2 {
		return graph.Place{}
	}
	joined := strings.Join(words.Split(change.Stem(missing)), "_") // loan.service.ts holds LoanService
	for _, index := range []func() *graph.Index{s.Touched, s.Tree} {
		if places, _ := s.Definitions(index(), joined, func(name string) bool { return canStandIn(missing, name) }); len(places) > 0 {
			return places[0]
		}
	}
	return graph.Place{}
}

// implementerOf finds the class that a missing LoanStoreImpl was to be: a LoanStore that is no interface, or one that implements it and that no task names.
func (s *seeker) implementerOf(l *Link) graph.Place {
	const mostRead = 12
	contract, isImpl := strings.CutSuffix(nameOf(l.Promise), "Impl")
	if !isImpl {
		return graph.Place{}
	}
	entries := slices.DeleteFunc(s.Touched().Naming(contract), func(entry git.Entry) bool { return !graph.IsProduct(entry.Path) })
	for _, file := range s.Open(entries[:min(len(entries), mostRead)]) {
		for _, d := range file.Syntax().Definitions() {
			_, isAnothers := s.nameQueries[d.Name]
			if d.Kind == syntax.Type && !d.IsInterface() && !d.IsDouble() && (d.Name == contract || !isAnothers && slices.Contains(d.Supertypes(), contract)) {
				return graph.Of(file, d)
			}
		}
	}
	return graph.Place{}
}

// namesakes indexes files by the stems of their names.
type namesakes struct{ byStem map[string][]git.Entry }

func gatherNamesakes(index *change.Index) *namesakes {
	n := &namesakes{byStem: map[string][]git.Entry{}}
	stemOf := memo.Of(words.Stem)
	for _, entry := range index.Entries {
		if entry.IsFile() && !filekind.IsVendored(entry.Path) {
			for word := range words.SetOf(words.Split(change.Stem(entry.Path))) {
				start := stemOf(word)
				start = start[:min(len(start), shortestCut)]
				n.byStem[start] = append(n.byStem[start], entry)
			}
		}
	}
	return n
}

// shortestCut is how short a word can be cut in a name and still be known: auth for authentication.
const shortestCut = 4

// likeNamed finds the file whose name has all that matters of the missing
// one's: getLoans.ts became listLoans.ts, or V2__loans.sql V4__loans.sql.
func (s *seeker) likeNamed(l *Link) graph.Place {
	missing := l.Target.Path
	wanted := partsOf(nameOf(l.Promise))
	if len(wanted.subject) == 0 {
		return graph.Place{}
	}
	for _, index := range []func() *change.Index{func() *change.Index { return s.Changed }, s.All} {
		var best git.Entry
		bestScore := leastLikeness
		entries := s.namesakes(index()).byStem[wanted.subject[0][:min(len(wanted.subject[0]), shortestCut)]]
		for _, entry := range entries[:min(len(entries), max(s.mostCompared, 100))] {
			if !canStandIn(missing, entry.Path) {
				continue
			}
			found := partsOf(change.Stem(entry.Path))
			score, isBeside := wanted.likeness(found), path.Base(path.Dir(missing)) == path.Base(path.Dir(entry.Path))
			if isBeside && wanted.isLongFormOf(found) {
				score = leastLikeness
			}
			// A neighbour of another sort, which some task gives by name, is that task's.
			if _, isPromised := s.nameQueries[change.Stem(entry.Path)]; score > 0 && isBeside && (!isPromised || wanted.sharesRole(found)) {
				score += sameFolder
			} else if !wanted.sharesRole(found) {
				continue
			}
			if score > bestScore {
				best, bestScore = entry, score
			}
		}
		if best.IsFile() {
			if s.Touches(best.Path) {
				s.claim(s.File(best), Named)
			}
			return graph.Place{File: s.File(best)}
		}
	}
	return graph.Place{}
}

// userOfType notes code that uses the type which the missing file was to define,
// in a language where that takes no import. It finds no stand-in.
func (s *seeker) userOfType(l *Link) graph.Place {
	const mostRead = 12
	missing, name := l.Target.Path, change.Stem(l.Target.Path)
	if syntax.NeedsImport(missing) || syntax.IsTestPath(missing) || len(words.Split(name)) < 2 || !unicode.IsUpper(rune(name[0])) {
		return graph.Place{}
	}
	entries := slices.DeleteFunc(s.Touched().Naming(name), func(entry git.Entry) bool { return !canStandIn(missing, entry.Path) })
	for _, file := range s.Open(entries[:min(len(entries), mostRead)]) {
		if lines := file.Syntax().Mentions(name); len(lines) > 0 && !slices.ContainsFunc(lines, file.Syntax().OnlyImports) {
			if places, isAll := s.Definitions(s.Tree(), name, func(other string) bool { return filekind.Family(other) == filekind.Family(missing) }); isAll && len(places) == 0 {
				l.Code = graph.At(file, lines[0])
			}
			break
		}
	}
	return graph.Place{}
}

// holderOfName finds a function, type or test whose name has every word of the missing file's.
func (s *seeker) holderOfName(l *Link) graph.Place {
	const mostRead = 12
	missing := l.Target.Path
	var ids []words.ID
	for _, t := range s.nameQueries[nameOf(l.Promise)].terms {
		if !t.General || !syntax.IsTestPath(missing) {
			ids = append(ids, t.id)
		}
	}
	if len(s.nameQueries[nameOf(l.Promise)].telling()) == 0 || filekind.Of(missing) != filekind.Source {
		return graph.Place{}
	}
	hasAll := func(name string) bool {
		found := s.TermsIn(name)
		return !slices.ContainsFunc(ids, func(id words.ID) bool { return !slices.Contains(found, id) })
	}
	for _, index := range []func() *graph.Index{s.Touched, s.Tree} {
		entries := slices.DeleteFunc(index().WithAll(ids), func(entry git.Entry) bool { return !canStandIn(missing, entry.Path) })
		for _, file := range s.Open(entries[:min(len(entries), mostRead)]) {
			if place := s.firstNamed(file, ids[0], hasAll); place.File != nil {
				return place
			}
		}
	}
	return graph.Place{}
}

// firstNamed finds a definition or test whose name fits, on a line that has the term.
func (s *seeker) firstNamed(file *change.File, id words.ID, fits func(name string) bool) graph.Place {
	if !slices.ContainsFunc(s.Text(file).Code[id], func(line int) bool { return fits(file.Lines()[line-1]) }) {
		return graph.Place{}
	}
	for _, c := range graph.Cases(file) {
		if syntax.IsTestPath(file.Path) && fits(titleOf(c.Test)) {
			return c
		}
	}
	for _, definition := range file.Syntax().Definitions() {
		if definition.Kind != syntax.Value && fits(definition.Name) {
			return graph.Of(file, definition)
		}
	}
	return graph.Place{}
}
