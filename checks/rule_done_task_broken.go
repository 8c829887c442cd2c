package checks

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/config"
	"github.com/org/checkpoint-action/internal/engine/signal"
	"github.com/org/checkpoint-action/internal/engine/source/target"
	"github.com/org/checkpoint-action/internal/engine/source/tasklist"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
)

func doneTaskBroken() rule {
	return rule{
		id: signal.DoneTaskBroken,
		onChange: func(j *judgement) []signal.Signal {
			var facts []signal.Signal
			for _, task := range j.earlierPromises() {
				for _, named := range task.Targets {
					if found, isBroken := j.breakOf(task, named); isBroken {
						found.Fact += message(", on which the done task %s rests; restore it, or correct or untick the task", titled(task))
						facts = append(facts, found)
						break
					}
				}
			}
			return facts
		},
	}
}

// earlierPromises lists the declared tasks that were done before and still are, and that nothing else judges.
func (j *judgement) earlierPromises() (tasks []*tasklist.Task) {
	if j.request.All || !j.config.Reads(config.Files) || !j.mayBreakWork() {
		return nil
	}
	for _, entry := range j.storedLists() {
		if own := j.lists.own[entry.Path]; own != nil {
			tasks = append(tasks, own.Tasks...)
			continue
		}
		// A list that cannot be read is not this change's fault, and stops no verdict.
		raw, err := j.change.Repo.BlobOr(entry.Entry, tasklist.MaxSize, func(git.Entry) {})
		if !errors.Is(err, git.ErrTooLarge) && !errors.Is(err, git.ErrMissing) {
			j.change.Fail(err)
		}
		if err == nil && tasklist.MayDeclare(entry.KnownAs, raw) {
			if file, err := tasklist.ParseAs(entry.Path, entry.KnownAs, raw); err == nil {
				tasks = append(tasks, file.Tasks...)
			}
		}
	}
	return slices.DeleteFunc(tasks, func(task *tasklist.Task) bool {
		return !task.Declared || task.Level == tasklist.LevelNone || !j.lists.wasDone(task)
	})
}

// mayBreakWork spares most changes a listing of the whole tree. Past some size, or once it is made, the listing is the cheaper.
func (j *judgement) mayBreakWork() bool {
	const mostCompared, mostRewritten = 200, 10
	rewritten := 0
	return j.change.IsListed() || len(j.change.Diff) > mostCompared || slices.ContainsFunc(j.change.Diff, func(file git.Change) bool {
		if !file.Old.IsFile() || !file.New.IsFile() || file.New.Path != file.Old.Path {
			return file.Old.Kind != git.Absent && file.New.Path != file.Old.Path
		}
		if filekind.Of(file.New.Path) == filekind.Media {
			return false
		}
		before, after := j.change.OldFile(file.Old), j.change.File(file.New)
		if _, isBroken := breakIn(before, after, &tasklist.Task{}, target.Target{}); isBroken {
			return true
		}
		if !filekind.IsCode(after.Path) || len(after.RemovedLines()) == 0 {
			return false
		}
		rewritten++
		return rewritten > mostRewritten || slices.ContainsFunc(definitionsOn(before, after.RemovedLines()), func(d *syntax.Definition) bool {
			return len(after.Syntax().Find(d.QualifiedName())) == 0
		})
	})
}

// breakOf compares a target at the merge base and at head.
func (j *judgement) breakOf(task *tasklist.Task, named target.Target) (signal.Signal, bool) {
	old, err := j.change.Before.Entry(named.Path)
	if err == nil && old.Kind == git.Absent {
		old, err = j.change.Before.Entry(path.Join(path.Dir(task.File), named.Path))
	}
	if err == nil && old.Kind == git.Absent && !task.HasLevel {
		old = j.changedBySuffix(named.Path)
	}
	if j.change.Fail(err); old.Kind == git.Absent {
		return signal.Signal{}, false
	}
	switch now, _ := j.change.Resolve(old.Path); {
	case now.Kind == git.Absent && old.Kind != git.Symlink:
		return fact(signal.Weak, "this change removes %s", old.Path).In(task.File, task.Line), true
	case !old.IsFile() || !now.IsFile() || now.ID == old.ID:
		return signal.Signal{}, false
	default:
		return breakIn(j.change.OldFile(old), j.change.File(now), task, named)
	}
}

// changedBySuffix finds, as the merge base has it, the changed file that alone has a path with this end.
func (j *judgement) changedBySuffix(suffix string) git.Entry {
	ends := func(entry git.Entry) bool { return strings.HasSuffix(entry.Path, "/"+suffix) }
	at := slices.IndexFunc(j.change.Diff, func(file git.Change) bool { return ends(file.Old) })
	if at < 0 || slices.ContainsFunc(j.change.All().Entries, func(other git.Entry) bool { return ends(other) && other.Path != j.change.Diff[at].Old.Path }) {
		return git.Entry{}
	}
	return j.change.Diff[at].Old
}

func breakIn(before, after *change.File, task *tasklist.Task, named target.Target) (signal.Signal, bool) {
	if after.IsBlank() && !before.IsBlank() {
		return fact(signal.Weak, "this change empties %s", after.Path).In(after.Path, 1), true
	}
	if after.Opaque() != "" {
		return signal.Signal{}, false
	}
	isStub := func(d *syntax.Definition) bool { return d.Kind == syntax.Function && d.Body().Kind.IsStub() }
	var claimed []*syntax.Definition
	if named.Symbol == "" {
		lines := slices.Concat(after.Edits().Added, after.Edits().Cuts)
		for _, cut := range after.Edits().Cuts {
			lines = append(lines, cut-1) // what was cut may have been the end of the definition above
		}
		claimed = definitionsOn(after, lines)
	} else {
		claimed = after.Syntax().Find(named.Symbol)
		if len(claimed) == 0 && len(before.Syntax().Find(named.Symbol)) > 0 && after.Syntax().Status() == syntax.Parsed && !importsName(after, named.Symbol) {
			return fact(signal.Weak, "this change removes %s", named).In(task.File, task.Line), true
		}
		for _, definition := range slices.Clone(claimed) {
			claimed = append(slices.Clip(claimed), definition.Members...)
		}
	}
	for _, definition := range claimed {
		if !after.Alters(definition) || !isStub(definition) {
			continue
		}
		if was := before.Syntax().Find(definition.QualifiedName()); len(was) > 0 && !slices.ContainsFunc(was, isStub) {
			return onCode(signal.Weak, after, definition.Span, "this change turns %s into a stub", definition.QualifiedName()), true
		}
	}
	return signal.Signal{}, false
}

// definitionsOn parses only the part of the file from the first of the lines to the last.
func definitionsOn(file *change.File, lines []int) []*syntax.Definition {
	if len(lines) == 0 {
		return nil
	}
	return file.Syntax().DefinitionsIn(syntax.Span{Start: max(1, slices.Min(lines)), End: slices.Max(lines)})
}

// importsName spots a definition that was moved, and is passed on from its old place.
func importsName(file *change.File, name string) bool {
	return slices.ContainsFunc(file.Syntax().Mentions(name), file.Syntax().OnlyImports)
}
