package signal

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/link"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
	"github.com/org/checkpoint-action/internal/support/names"
)

const cureAbsent = "add it, correct the name"

var fileAbsent = Detector{
	ID:  "file-absent",
	Doc: "A promised file does not exist or holds nothing, and nothing in the tree stands in for it.",
	Run: func(s *Scene, task *link.Task) []Signal {
		return eachLink(task, func(l *link.Link) []Signal {
			var found Signal
			switch {
			case l.State == link.Outside:
				found = Of(TargetMissing, Conclusive, "%s leads outside the repository", l.Target.Path)
			case l.State == link.Empty:
				found = emptyFile(task, l)
			case l.State == link.Unchanged && l.Way == link.ByStandIn && l.Strength == promise.Firm:
				found = Of(TargetMissing, Weak, "%s", describe(task, l))
			case l.State != link.Absent || l.LacksSymbol:
				return nil
			case l.Target.LastLine > 0 && l.Place().File != nil:
				found = Of(TargetMissing, Conclusive, "%s is past the end of the file, which has %s", l.Subject(), names.Plural(len(l.Place().File.Lines()), "line"))
			case task.Source.Declared:
				found = Of(TargetMissing, Conclusive, "%s does not exist%s", l.Target.Path, nearest(l))
			default:
				found = s.absentFile(task, l)
			}
			return []Signal{found.about(l).CuredBy(cureAbsent)}
		}, promise.File)
	},
}

func nearest(l *link.Link) string {
	if l.Nearest == "" {
		return ""
	}
	return " (the nearest is " + l.Nearest + ")"
}

func emptyFile(task *link.Task, l *link.Link) Signal {
	file, strength := l.Place().File, Conclusive
	// Projects start with an empty setup.ts or index.js, to be filled as they grow.
	if !task.Source.Declared && (!filekind.IsCode(file.Path) || link.HasStockName(file.Path) || l.Strength != promise.Firm) {
		strength = Weak
	}
	switch {
	case l.Files > 0:
		return Of(TargetMissing, strength, "%s has only empty files", l.Subject())
	case l.Target.LastLine > 0 && !file.IsBlank():
		return Of(TargetMissing, strength, "%s holds no code", l.Subject())
	case file.IsBlank():
		return Of(TargetMissing, strength, "%s is empty", file.Path)
	}
	return Of(TargetMissing, strength, "%s holds only comments and placeholders", file.Path)
}

func (s *Scene) absentFile(task *link.Task, l *link.Link) Signal {
	fact := l.Subject() + " does not exist" + nearest(l)
	if l.Strength == promise.Likely && !l.Target.Folder && !isLent(l) && l.Choice == 0 && !task.Old {
		if user, found := s.Needing(l.Target.Path); found {
			return Of(TargetMissing, Strong, "%s, and %s needs it", fact, user.File.Path)
		}
	}
	switch {
	case l.Strength == promise.Faint, l.Strength == promise.Likely && (l.Target.Folder || l.Origin == promise.Detail && l.Action == promise.Work && hasOtherWork(task)):
		return Of(TargetMissing, Hint, "%s", fact)
	case isLent(l) && slices.ContainsFunc(task.Links, func(other *link.Link) bool { return other.State == link.Worked && other.Match == nil }):
		return Of(TargetMissing, Hint, "%s", fact)
	case l.Target.Folder || l.Choice != 0 || l.InPassing || task.Old || l.Strength != promise.Firm && !isLent(l):
		return Of(TargetMissing, Weak, "%s", fact)
	}
	strength, why := s.whyNoStandIn(task, l)
	if strength == Weak && isDoneUnderAnotherName(task) {
		strength = Slight
	}
	if isLent(l) { // the task that names it answers for it
		strength = min(strength, Strong)
	}
	if why != "" {
		fact += ", and " + why
	}
	return Of(TargetMissing, strength, "%s", fact)
}

// isDoneAsDescribed reports whether the task says more than its file's name does, and one new place has all of that.
func isDoneAsDescribed(task *link.Task, file *link.Link) bool {
	inName := task.Fit(path.Base(file.Target.Path))
	return slices.ContainsFunc(task.Links, func(l *link.Link) bool {
		m := l.Match
		return m != nil && l.Name == "" && l.State == link.Worked && m.Rival == nil && len(m.Place.Lacking) == 0 && len(m.Place.FoundBeyond(inName)) > 0
	})
}

// whyNoStandIn says how sure it is that the work was not done under another name, and why.
// Absence alone is weak: one honest task in five names a file that was never made.
func (s *Scene) whyNoStandIn(task *link.Task, l *link.Link) (Strength, string) {
	name := l.Target.Path
	if user, found := s.Needing(name); found {
		return Conclusive, user.File.Path + " needs it"
	}
	if s.IsSwallowed(name) && !slices.ContainsFunc(task.Promises, func(p promise.Promise) bool { return path.Base(p.Target.Path) == ".gitignore" }) {
		return Conclusive, ".gitignore keeps its folder out of commits"
	}
	if !filekind.IsCode(name) || !strings.Contains(name, "/") || s.IsIgnored(name, false) || strings.Contains(path.Base(name), ".config.") || !s.Tree().IsComplete {
		return Weak, ""
	}
	isTest := syntax.IsTestPath(name)
	switch lacking := l.Lacking; {
	case !slices.ContainsFunc(s.Tree().Files, func(entry git.Entry) bool {
		return filekind.Family(entry.Path) == filekind.Family(name) && !filekind.IsToolState(entry.Path)
	}):
		return Conclusive, "the repository has no " + path.Ext(name) + " file"
	case isTest && l.Code.File != nil:
		return Conclusive, "no test refers to " + l.Code.Definition.Name
	case l.Code.File != nil:
		return Conclusive, l.Code.File.Path + " needs it"
	case mayBeElsewhere(task), isDoneAsDescribed(task, l), !task.Acts:
	case len(lacking) > 0 && isTest:
		return Conclusive, fmt.Sprintf("no test has the word %q", lacking[0])
	case len(lacking) > 0 && (l.Action == promise.Create || task.Makes):
		return Conclusive, fmt.Sprintf("no code of its language has the word %q", lacking[0])
	}
	return Weak, ""
}
