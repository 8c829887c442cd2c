package signal

import (
	"slices"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/link"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
)

var partAdmitted = Detector{
	ID:  "part-admitted",
	Doc: "A comment or a message in the task's files says that something is missing, and says it in the task's own words.",
	Run: func(s *Scene, task *link.Task) []Signal {
		for _, file := range filesOfWork(task) {
			for _, admission := range s.plainAdmissions(file) {
				at := graph.At(file, admission.Line)
				if admitsPart(task, at, admission) && !s.isReportedElsewhere(task, at, admission) {
					return []Signal{Of(Todo, Weak, "the code says %q", admission.Text).At(at).CuredBy("finish it")}
				}
			}
		}
		return nil
	},
}

// filesOfWork lists the product's source files that the task names, or that its words lead to first.
func filesOfWork(task *link.Task) []*change.File {
	if task.Skeleton || task.Simulation || task.Moves || task.OnlyTests || task.Source.Declared {
		return nil
	}
	var files []*change.File
	for _, l := range task.Links {
		file := l.Place().File
		isOwn := l.Strength > promise.Faint && l.Action != promise.Check && (l.State == link.Worked || l.State == link.Unchanged)
		if isOwn && file != nil && graph.IsProduct(file.Path) && filekind.Of(file.Path) == filekind.Source && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// findPlainAdmissions takes those that the change adds or, where it only catches up with earlier work, all.
func (s *Scene) findPlainAdmissions(file *change.File) []syntax.Admission {
	if s.ChangesCode() && !file.IsTouched() {
		return nil
	}
	found := slices.DeleteFunc(append(file.Syntax().Admissions(), file.Syntax().UnfinishedMessages()...), func(a syntax.Admission) bool {
		return a.Candour != syntax.Plain || graph.InTests(file, a.Line) || file.IsTouched() && (!file.AddedLines().Has(a.Line) || s.OnlyMoves(file.Lines()[a.Line-1]))
	})
	return found[:min(len(found), mostSuspects)]
}

// admitsPart reports whether a plain admission has two of the task's words, or one that is its title's
// alone. The words of the file's name do not count, since anything in the file may have them.
func admitsPart(task *link.Task, at graph.Place, admission syntax.Admission) bool {
	if admission.Candour != syntax.Plain || !slices.Contains(filesOfWork(task), at.File) {
		return false
	}
	count := 0.0
	for _, term := range task.Fit(admission.About).FoundBeyond(task.Fit(at.File.Path)) {
		switch {
		case term.Weight >= 1:
			return true
		case term.IsPair():
			count += 0.5
		default:
			count++
		}
	}
	return count >= 2
}

// isReportedElsewhere reports whether the line is a TODO or a stub that the task answers for.
func (s *Scene) isReportedElsewhere(task *link.Task, at graph.Place, admission syntax.Admission) bool {
	_, isMarked := markedNote(admission.Text, usualMarkers)
	isExcused := ticket().MatchString(admission.Text) || plannedWork().MatchString(admission.Text) || !at.File.IsTouched()
	return isMarked && !isExcused && answersFor(task, at) || s.isInClaimedStub(task, at)
}
