package link

import (
	"cmp"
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

// removal looks at a name that the task says has gone, or has been replaced.
func (s *seeker) removal(l *Link) {
	const mostRead, mostShown = 60, 20
	spelling := cmp.Or(l.Spelling, l.Name)
	files := s.scope
	if l.Action == promise.Remove && l.Strength > promise.Faint {
		entries := s.mayStillUse(searchName(l))
		files = slices.Concat(s.Open(entries[:min(len(entries), mostRead)]), slices.DeleteFunc(slices.Clone(files), func(file *change.File) bool { return slices.Contains(entries, file.Entry) }))
	}
	var left []graph.Place
	for _, file := range files {
		for _, line := range s.LinesNaming(file, searchName(l)) {
			code := file.Syntax().CodeWithoutStrings(line)
			if strings.ContainsAny(spelling, `"'`) {
				code = file.Syntax().CodeOnLine(line)
			}
			if len(left) < mostShown && words.Holds(code, spelling) {
				left = append(left, graph.At(file, line))
			}
		}
	}
	lessened := s.firstWithFewer(spelling)
	if lessened.File != nil {
		left = s.withoutExpectedUses(l, left)
	}
	// "All" seldom means the project's own scripts too.
	l.Everywhere = l.Everywhere && slices.ContainsFunc(left, func(place graph.Place) bool { return !filekind.InFolder(place.File.Path, "scripts", "tools") })
	if isWithin := withinOf(l); l.Within != "" && (slices.ContainsFunc(left, isWithin) || lessened.File != nil && isWithin(lessened)) {
		left = slices.DeleteFunc(left, func(place graph.Place) bool { return !isWithin(place) })
	} else if l.Within != "" {
		l.Everywhere = false // it is not known which code is meant
	} else if lessened.File != nil && s.isHeadedBy(lessened) && !slices.ContainsFunc(left, s.isHeadedBy) {
		l.Strength = min(l.Strength, promise.Likely)
	}
	switch {
	case len(left) > 0 && l.Action == promise.Remove && (l.Everywhere || lessened.File == nil):
		l.found(Remains, ByUse, left...)
	case lessened.File != nil:
		l.found(Gone, ByUse, lessened)
	case len(left) == 0 && l.Action == promise.Remove && l.Strength > promise.Faint:
		l.State = Gone
	default:
		l.Strength = min(l.Strength, promise.Likely)
	}
}

// withoutExpectedUses drops what a finished removal leaves behind: old migrations,
// the definition where only its uses were to go, and the one file that wraps the old thing for the rest.
func (s *seeker) withoutExpectedUses(l *Link, left []graph.Place) []graph.Place {
	left = slices.DeleteFunc(left, func(place graph.Place) bool {
		isDefinition := func(d *syntax.Definition) bool { return d.Line == place.Span.Start }
		return filekind.IsMigration(place.File.Path) || place.File.Syntax().InlineTests().Contains(place.Span.Start) ||
			l.OfUses && slices.ContainsFunc(s.DefinitionsIn(place.File, l.Name), isDefinition)
	})
	if !l.Replaces || len(left) == 0 || slices.ContainsFunc(left, func(place graph.Place) bool { return place.File != left[0].File }) {
		return left
	}
	wrapper := left[0].File
	definesSuccessor := slices.ContainsFunc(s.task.Promises, func(p promise.Promise) bool {
		return p.Kind == promise.Symbol && len(s.DefinitionsIn(wrapper, p.Name)) > 0
	})
	if wrapper.IsNew() && (definesSuccessor || s.isCalledInstead(wrapper, cmp.Or(l.Spelling, l.Name))) || definesSuccessor && len(left) == 1 {
		return nil
	}
	return left
}

// isCalledInstead reports whether a file that drops a use of the old thing names a new file, or what it defines.
func (s *seeker) isCalledInstead(wrapper *change.File, old string) bool {
	isNamed := func(name string) bool {
		return slices.ContainsFunc(s.Touched().Naming(name), func(entry git.Entry) bool { return dropsUse(s.File(entry), old) })
	}
	return isNamed(change.Stem(wrapper.Path)) || slices.ContainsFunc(wrapper.Syntax().Definitions(), func(d *syntax.Definition) bool { return isNamed(d.Name) })
}

// mayStillUse lists the product's files with a name: those in the task's folders or, where it names no place, all.
func (s *seeker) mayStillUse(name string) []git.Entry {
	folders := slices.DeleteFunc(s.task.LinksOf(promise.File), func(l *Link) bool { return !l.Target.Folder || l.Origin == promise.Lent || l.State == Unknown })
	if len(folders) == 0 && len(s.scope) > 0 {
		return nil
	}
	return slices.DeleteFunc(s.Tree().Naming(name), func(entry git.Entry) bool {
		isInFolder := slices.ContainsFunc(folders, func(l *Link) bool { return strings.HasPrefix(entry.Path, l.Target.Path+"/") })
		return filekind.Of(entry.Path) != filekind.Source || !graph.IsProduct(entry.Path) || len(folders) > 0 && !isInFolder
	})
}

// isHeadedBy reports whether a path has a word of the task's heading, which may limit "all" as "in the worker" would.
func (s *seeker) isHeadedBy(place graph.Place) bool {
	return slices.ContainsFunc(promise.TellingStems(s.task.Source.Heading), words.SetOf(words.Stems(place.File.Path)).Has)
}

// withinOf tells whether a place is where a removal is limited to: by its path, or by a definition that is called so.
func withinOf(l *Link) func(graph.Place) bool {
	wanted := slices.DeleteFunc(words.Stems(l.Within), promise.IsEmptyWord)
	isCalledSo := func(d *syntax.Definition) bool { return d.Name == graph.LastPart(l.Within) }
	return func(place graph.Place) bool {
		if place.Span.Start == 0 && words.Holds(place.File.Text(), l.Within) && len(place.File.Syntax().Find(l.Within)) > 0 ||
			slices.ContainsFunc(place.File.Syntax().DefinitionsIn(place.Span), isCalledSo) {
			return true
		}
		inPath := words.SetOf(words.Stems(place.File.Path))
		return len(wanted) > 0 && inPath.Has(wanted[0])
	}
}

// removedRoute looks at a route that the task says has gone.
func (s *seeker) removedRoute(l *Link) {
	registration, place, route := s.Route(l.Method, l.Name)
	if registration == graph.Registered && len(route.Path) > 1 && strings.HasSuffix(l.Name, route.Path) && !place.File.IsNew() {
		l.found(Remains, ByName, place)
	} else if lessened := s.firstWithFewer(graph.LastSegment(l.Name)); lessened.File != nil {
		l.found(Gone, ByUse, lessened)
	}
}

// firstWithFewer finds a file, which may be a deleted one, that held a text more often before the change.
func (s *seeker) firstWithFewer(text string) graph.Place {
	for _, changed := range s.Diff {
		if !changed.Old.IsFile() || !filekind.IsCode(changed.Old.Path) && filekind.Of(changed.Old.Path) != filekind.Data {
			continue
		}
		before := s.OldFile(changed.Old)
		if !words.Holds(before.Text(), text) {
			continue
		}
		if !changed.New.IsFile() {
			return graph.Place{File: before}
		}
		if file := s.File(changed.New); dropsUse(file, text) {
			return graph.Place{File: file}
		}
	}
	return graph.Place{}
}

func dropsUse(file *change.File, text string) bool {
	return !file.IsNew() && slices.ContainsFunc(file.RemovedLines(), func(line int) bool { return words.Holds(file.Before().Lines()[line-1], text) })
}
