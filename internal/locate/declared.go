package locate

import (
	"cmp"
	"fmt"
	"path"

	"github.com/org/checkpoint-action/internal/change"
	"github.com/org/checkpoint-action/internal/claim"
	"github.com/org/checkpoint-action/internal/git"
	"github.com/org/checkpoint-action/internal/syntax"
)

// exact finds a path to the letter: from the root, then from the task file's folder.
func (s *seeker) exact(name string) (entry git.Entry, outside bool) {
	entry, outside = s.change.Resolve(name)
	if folder := path.Dir(s.task.File); entry.Kind == git.Absent && folder != "." && !path.IsAbs(name) {
		beside, besideOutside := s.change.Resolve(path.Join(folder, name))
		return beside, beside.Kind == git.Absent && (besideOutside || outside && name[0] != '.')
	}
	return entry, outside
}

func (s *seeker) declaredPath(named claim.Path) {
	sighting := s.see(&Sighting{Name: named.String(), Mention: named.Mention})
	entry, outside := s.exact(named.Path)
	var matches []git.Entry
	if entry.Kind == git.Absent && !outside && isGlob(named.Path) {
		matches = s.matchPattern(named.Path, s.change.All())
	}
	switch {
	case outside:
		sighting.State, sighting.Detail = Missing, named.Path+" leads outside the repository"
	case len(matches) > 0:
		s.files(sighting, named, matches)
	case entry.Kind == git.Absent && !named.Intent.IsWork():
		s.absent(sighting, named)
	case entry.Kind == git.Absent:
		sighting.State, sighting.Detail = Missing, named.Path+" does not exist"+s.nearestFile(named.Path)
	case entry.Kind == git.Folder && named.Symbol != "":
		s.declaredSymbol(sighting, named, s.open(s.change.All().Under(entry.Path))...)
	case entry.Kind == git.Folder:
		s.folder(sighting, named, entry.Path)
	default:
		s.declaredFile(sighting, named, s.change.File(entry))
	}
}

func (s *seeker) declaredFile(sighting *Sighting, named claim.Path, file *change.File) {
	switch {
	case named.Symbol == "" && named.LastLine == 0 || file.Opaque() != "" || file.IsBlank():
		s.wholeFile(sighting, named, file)
	case named.Symbol != "":
		s.declaredSymbol(sighting, named, file)
	default:
		s.declaredLines(sighting, named, file)
	}
}

func (s *seeker) declaredSymbol(sighting *Sighting, named claim.Path, files ...*change.File) {
	sighting.IsSymbol = true
	for _, file := range files {
		if definitions := file.Syntax().Find(named.Symbol); len(definitions) > 0 {
			s.defined(sighting, file, definitions)
			s.checkRemoved(sighting)
			return
		}
	}
	// Where the grammar cannot vouch for the file, the bare word must do.
	for _, file := range files {
		if lines := file.Syntax().Mentions(lastPart(named.Symbol)); len(lines) > 0 && file.Syntax().Status() != syntax.Parsed {
			sighting.File, sighting.Span = file, syntax.Span{Start: lines[0], End: lines[0]}
			sighting.State = s.stateOf(file.Edits().Any())
			sighting.Detail = fmt.Sprintf("%s stands in %s, found by text search as the file cannot be parsed", named.Symbol, file.Path)
			s.checkRemoved(sighting)
			return
		}
	}
	sighting.State, sighting.Detail = Gone, fmt.Sprintf("%s does not define %s", named.Path, named.Symbol)
	if named.Intent.IsWork() {
		sighting.State = Missing
		sighting.Detail += nearestDefinition(named.Symbol, files)
	}
}

// checkRemoved corrects the sighting of something that the task says is gone.
func (s *seeker) checkRemoved(sighting *Sighting) {
	switch {
	case sighting.Intent == claim.Remove, sighting.Intent == claim.Shrink && sighting.State == Unchanged && s.task.Declared:
		sighting.State, sighting.Detail = Remains, sighting.Name+" is still there"
	case sighting.Intent == claim.Former && sighting.State == Unchanged:
		sighting.State = Excused
	}
}

func (s *seeker) declaredLines(sighting *Sighting, named claim.Path, file *change.File) {
	span := syntax.Span{Start: named.FirstLine, End: named.LastLine}
	if s.task.Old { // later edits have shifted the lines
		s.wholeFile(sighting, named, file)
		return
	}
	// Editors show one more line than a file has, after its last line feed.
	if count := len(file.Lines()); span.Start > count || span.End > count+1 {
		sighting.State, sighting.Detail = Missing, fmt.Sprintf("%s is past the end of the file, which has %s", named, plural(count, "line"))
		return
	}
	code, hasCode := s.claimed(file), false
	code.Lines = append(code.Lines, span)
	for line := span.Start; line <= span.End && !hasCode; line++ {
		hasCode = file.Syntax().CodeOnLine(line) != ""
	}
	for _, definition := range file.Syntax().Definitions() {
		if definition.Kind != syntax.Type && definition.Span.Overlaps(span) {
			code.Named = append(code.Named, definition)
		}
	}
	sighting.File, sighting.Span = file, span
	edits := file.Edits()
	sighting.State = s.stateOf(len(edits.Added.In(span))+len(edits.Cuts.In(span)) > 0)
	sighting.Detail = fmt.Sprintf("%s %s", named, cmp.Or(s.workedWords(sighting.State, false), "is there"))
	if !hasCode {
		sighting.State, sighting.Detail = Missing, named.String()+" holds no code"
	}
}
