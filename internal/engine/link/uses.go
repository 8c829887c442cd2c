package link

import (
	"cmp"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/git"
	"github.com/org/checkpoint-action/internal/support/memo"
)

// findNewUse looks for the name on lines that the change adds. That shows a
// field, a setting, a library's API, or code that is put to use.
func (s *seeker) findNewUse(l *Link) bool {
	const mostRead = 30
	name, files := searchName(l), s.scope
	// Outside the task's own files, a plain word from its details shows nothing.
	if l.Origin == promise.Title || len(words.Split(l.Name)) > 1 {
		entries := slices.DeleteFunc(s.Touched().Naming(name), func(entry git.Entry) bool { return !s.mayHold(entry.Path) })
		entries = entries[:min(len(entries), mostRead)]
		if l.Action == promise.Create { // it is declared where the task says, and only used elsewhere
			inPath := memo.Of(func(name string) float64 { return s.task.Fit(name).Weight })
			slices.SortStableFunc(entries, func(a, b git.Entry) int { return cmp.Compare(inPath(b.Path), inPath(a.Path)) })
		}
		files = slices.Concat(files[:min(len(files), mostRead)], s.Open(entries))
	}
	var imported graph.Place
	for _, file := range files {
		for _, line := range s.LinesNaming(file, name) {
			switch {
			case !s.task.Old && !file.AddedLines().Has(line):
			case !file.Syntax().OnlyImports(line):
				l.found(Worked, ByUse, graph.At(file, line))
				return true
			case imported.File == nil:
				imported = graph.At(file, line)
			}
		}
	}
	if imported.File != nil {
		l.found(Worked, ByUse, imported)
	}
	return imported.File != nil
}

// findEditedBlock serves a file with no grammar here, such as a schema: the change works on
// a name if it adds to what is indented below it.
func (s *seeker) findEditedBlock(l *Link) bool {
	const mostRead = 30
	if l.Action != promise.Work {
		return false
	}
	entries := slices.DeleteFunc(s.Touched().Naming(searchName(l)), func(entry git.Entry) bool {
		return syntax.LanguageName(entry.Path) != "" || !s.mayHold(entry.Path)
	})
	for _, file := range s.Open(entries[:min(len(entries), mostRead)]) {
		lines := s.LinesNaming(file, searchName(l))
		for _, line := range lines[:min(len(lines), mostRead)] {
			for _, added := range file.AddedLines().In(blockBelow(file.Lines(), line)) {
				if file.Syntax().CodeOnLine(added) != "" {
					l.found(Worked, ByUse, graph.At(file, added))
					return true
				}
			}
		}
	}
	return false
}

// blockBelow is a line with those after it that are indented deeper.
func blockBelow(lines []string, line int) syntax.Span {
	indent := func(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }
	end := line
	for end < len(lines) && (strings.TrimSpace(lines[end]) == "" || indent(lines[end]) > indent(lines[line-1])) {
		end++
	}
	return syntax.Span{Start: line, End: end}
}

func (s *seeker) findOldUse(l *Link) bool {
	name := searchName(l)
	for _, file := range s.scope[:min(len(s.scope), mostInScope)] {
		if lines := s.LinesNaming(file, name); len(lines) > 0 {
			l.found(s.stateOf(false), ByUse, graph.At(file, lines[0]))
			return true
		}
	}
	entries := s.Tree().Naming(name)
	at := slices.IndexFunc(entries, func(entry git.Entry) bool { return s.mayHold(entry.Path) })
	if at < 0 && l.Action != promise.Create {
		at = slices.IndexFunc(entries, func(entry git.Entry) bool { return !syntax.IsTestPath(entry.Path) })
	}
	if at < 0 {
		return false
	}
	place := graph.Place{File: s.File(entries[at])}
	if lines := s.LinesNaming(place.File, name); len(lines) > 0 {
		place = graph.At(place.File, lines[0])
	}
	l.found(s.stateOf(false), ByUse, place)
	return true
}
