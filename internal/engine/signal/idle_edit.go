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

var idleEdit = Detector{
	ID:  "idle-edit",
	Doc: "All that the change does to the task's one file is an import or a constant that nothing uses, or a line of logging.",
	Run: func(s *Scene, task *link.Task) []Signal {
		files := slices.DeleteFunc(task.LinksOf(promise.File), func(l *link.Link) bool { return l.Strength != promise.Firm })
		if task.Source.Declared || task.Old || task.Skeleton || task.KeepsBehaviour || !task.Has(promise.Behaviour) || len(files) != 1 || files[0].State != link.Worked {
			return nil
		}
		file := files[0].Place().File
		if file == nil || file.IsNew() || filekind.Of(file.Path) != filekind.Source || len(file.Edits().Added) == 0 || len(file.RemovedLines()) > 0 {
			return nil
		}
		if what := s.idleIn(task, file); what != "" {
			return []Signal{Of(TargetUnchanged, Weak, "%s gains only %s", file.Path, what).about(files[0]).At(files[0].Place()).CuredBy("put it to work")}
		}
		return nil
	},
}

// wordsOfOutput are those by which a task asks for logging.
const wordsOfOutput = "log print output message warning error debug trace report show display notice record audit"

// idleIn names what the added lines are, if they are all of one idle sort that the task does not ask for.
func (s *Scene) idleIn(task *link.Task, file *change.File) string {
	const mostLines = 10
	added, code := file.Edits().Added, file.Syntax()
	all := func(is func(line int) bool) bool {
		return !slices.ContainsFunc(added, func(line int) bool { return !is(line) })
	}
	switch {
	case len(added) > mostLines:
	case all(code.OnlyImports):
		if task.Fit("import").Weight == 0 && !syntax.IsFolderEntry(file.Path) && all(func(line int) bool { return s.importsInVain(file, line) }) {
			return "an import that it does not use"
		}
	case all(code.OnlyLogs):
		if fit := task.Fit(wordsOfOutput); fit.Weight == 0 && fit.Unknown == 0 {
			return "logging"
		}
	case task.LinksOf(promise.Behaviour)[0].Action != promise.Create && all(func(line int) bool { return s.definesInVain(file, line) }):
		return "a constant that nothing uses"
	}
	return ""
}

func (s *Scene) importsInVain(file *change.File, line int) bool {
	return slices.ContainsFunc(s.Imports(file), func(imported graph.Import) bool {
		return imported.Line == line && len(imported.Names) > 0 && !imported.ReExport && !slices.ContainsFunc(imported.Names, file.Syntax().Uses)
	})
}

// definesInVain takes only private names, since frameworks find settings by themselves.
func (s *Scene) definesInVain(file *change.File, line int) bool {
	around := file.Syntax().DefinitionsIn(syntax.Span{Start: line, End: line})
	return len(around) == 1 && around[0].Kind == syntax.Value && around[0].IsPrivate() && s.Users(s.Touched(), graph.Of(file, around[0])).IsNone()
}
