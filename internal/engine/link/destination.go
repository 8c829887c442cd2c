package link

import (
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

// settleAddition reads "add A to B" by where A lies. It reports true where B is A's own file or
// says what A is for, so that A only has to exist. A place that cannot be found makes the connection likely.
func (s *seeker) settleAddition(l *Link, code graph.Place) bool {
	wanted := words.SetOf(promise.TellingStems(l.Into))
	inPath := func(name string) int { return wanted.Shared(words.SetOf(words.Stems(name))) }
	isOtherPlace := func(entry git.Entry) bool {
		return entry.Path != code.File.Path && filekind.IsCode(entry.Path) && wanted.IsWithin(entry.Path) && graph.IsProduct(entry.Path)
	}
	isNamed := slices.ContainsFunc(s.task.Promises, func(p promise.Promise) bool { return p.Name == l.Into || p.Target.Path == l.Into })
	switch {
	case strings.HasSuffix("/"+code.File.Path, "/"+l.Into), isNamed && code.Definition.Container == l.Into:
	case isNamed, slices.ContainsFunc(s.All().Entries, isOtherPlace):
		return false
	case inPath(code.File.Path) == 0:
		l.Strength = min(l.Strength, promise.Likely)
		return false
	}
	l.Strength = promise.Faint
	for _, symbol := range s.task.LinksOf(promise.Symbol) {
		if symbol.Name == l.Name && symbol.Origin == promise.Title {
			symbol.Action, symbol.Strength = promise.Create, promise.Firm
			s.defined(symbol, code.File, []*syntax.Definition{code.Definition})
		}
	}
	return true
}

// findPromisedMention serves a task that asks for just what is otherwise no use:
// a place in tests, or an export from a file that it names.
func (s *seeker) findPromisedMention(l *Link, code graph.Place) bool {
	const mostRead = 30
	into := words.SetOf(words.Stems(l.Into))
	entries := s.Touched().Naming(code.Definition.Name)
	for _, file := range s.Open(entries[:min(len(entries), mostRead)]) {
		isNamed := slices.Contains(s.scope, file) || into.Shared(words.SetOf(words.Stems(file.Path))) > 0
		for _, line := range s.LinesNaming(file, code.Definition.Name) {
			exports := isNamed && file.Syntax().OnlyImports(line) && slices.ContainsFunc(s.Imports(file), func(imported graph.Import) bool { return imported.Line == line && imported.ReExport })
			if file != code.File && file.AddedLines().Has(line) && (exports || promise.SpeaksOfTests(l.Into) && syntax.IsTestPath(file.Path) && !file.Syntax().OnlyImports(line)) {
				l.Code = code
				l.found(Worked, ByUse, graph.At(file, line))
				return true
			}
		}
	}
	return false
}

// findReverseUse serves "connect A to B" where it is A that now uses B.
func (s *seeker) findReverseUse(l *Link, code graph.Place) bool {
	end := s.destination(l)
	if end.Definition == nil || end.Definition == code.Definition {
		return false
	}
	for _, line := range s.LinesUsing(code.File, end) {
		if code.Span.Contains(line) && code.File.AddedLines().Has(line) {
			l.Code = end
			l.found(Worked, ByUse, graph.At(code.File, line))
			return true
		}
	}
	return false
}

// checkDestination holds a connection to the file or function that the task names as its other end.
func (s *seeker) checkDestination(l *Link, code graph.Place) {
	if l.State == Unknown {
		// A framework calls it, once it is told to in the file that the task names.
		tells := slices.ContainsFunc(s.scope, func(file *change.File) bool { return file != code.File && filekind.Of(file.Path) == filekind.Source })
		if tells && code.Definition.IsEntryOnlyByType() && s.References(s.Tree(), code).IsNone() {
			l.State, l.Code = Absent, code
		}
		return
	}
	end := s.destination(l)
	if end.File == nil || end.File == code.File && end.Definition == nil || end.Definition == code.Definition ||
		slices.ContainsFunc(l.Places, func(user graph.Place) bool { return s.surrounds(user, end) }) || s.MayReach(end, code) {
		return
	}
	// "Connect A to B" does not say which calls which.
	if end.Definition == nil && len(s.LinesNaming(code.File, change.Stem(end.File.Path))) == 0 || end.Definition != nil && !s.MayReach(code, end) {
		l.State, l.Places, l.Strength, l.Nearest = Absent, []graph.Place{end}, promise.Likely, l.Place().File.Path
	}
}

// destination is the source file or the definition that a Connection goes into, if the task names one.
func (s *seeker) destination(l *Link) graph.Place {
	for _, other := range s.task.Links {
		switch place := other.Place(); {
		case other.Way != ByName || place.File == nil || other.Files > 0 || filekind.Of(place.File.Path) != filekind.Source:
		case other.Kind == promise.File && other.Target.Path == l.Into:
			return graph.Place{File: place.File}
		case other.Kind == promise.Symbol && other.Name == l.Into && place.Definition != nil:
			return place
		case other.Kind == promise.File && l.Into != "" && !strings.Contains(l.Into, " "):
			if found := s.DefinitionsIn(place.File, l.Into); len(found) == 1 && found[0].Kind != syntax.Value {
				return graph.Of(place.File, found[0])
			}
		}
	}
	return graph.Place{}
}

// surrounds reports whether a user of some code uses, wraps or is imported by the named end, and so may join the two.
func (s *seeker) surrounds(user, end graph.Place) bool {
	if user.File == end.File {
		return end.Definition == nil || slices.ContainsFunc(s.LinesUsing(user.File, end), user.File.AddedLines().Has) || len(user.File.Syntax().DefinitionsIn(user.Span)) == 0
	}
	if slices.ContainsFunc(s.Imports(end.File), func(imported graph.Import) bool { return slices.Contains(imported.Paths, user.File.Path) }) && end.Definition == nil {
		return true
	}
	return len(s.LinesNaming(user.File, change.Stem(end.File.Path))) > 0 || end.Definition != nil && len(s.LinesUsing(user.File, end)) > 0 ||
		syntax.IsLayout(user.File.Path) && strings.HasPrefix(end.File.Path, path.Dir(user.File.Path))
}
