package snapshot

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/agentlog"
	"github.com/org/checkpoint-action/internal/git"
	"github.com/org/checkpoint-action/internal/loop/workspace"
)

// Restored says what a restore did, or would do.
type Restored struct {
	Changes []workspace.FileChange
	// Backup holds the files as they were. A dry run makes none, nor does a
	// restore that changes nothing.
	Backup Snapshot
}

// Restore makes the working tree what the snapshot holds. The index, the branch
// and ignored files stay, and so does the log, which only ever grows.
func Restore(ctx context.Context, ws *workspace.Workspace, s Snapshot, dryRun bool) (restored Restored, err error) {
	if err := Check(ctx, ws, s); err != nil {
		return Restored{}, err
	}
	err = ws.Locked(ctx, func() error {
		index, present, err := ws.Stage(ctx)
		if err != nil {
			return err
		}
		defer index.Close()
		if present, err = stageIgnoredInTheWay(ctx, ws, index, present, ws.Repo.Tree(s.Tree)); err != nil {
			return err
		}
		target, err := withPresentLogs(ctx, ws, present, s)
		if err != nil {
			return err
		}
		changes, err := ws.Repo.Diff(ctx, present, target)
		if restored.Changes = workspace.Describe(changes); err != nil || dryRun || len(changes) == 0 {
			return err
		}
		if restored.Backup, err = save(ctx, ws, present, Record{Label: "before restoring " + s.ID}); err != nil {
			return err
		}
		// An interrupt must not leave half of the files swapped.
		_, err = index.Run(context.WithoutCancel(ctx), "", "read-tree", "--no-recurse-submodules", "-m", "-u", present.ID, target.ID)
		if err != nil {
			return fmt.Errorf("%w; the files as they were are in snapshot %s", err, restored.Backup.ID)
		}
		return nil
	})
	return restored, err
}

// stageIgnoredInTheWay adds to the present tree the ignored files that the
// target would overwrite, so that the backup holds them too.
func stageIgnoredInTheWay(ctx context.Context, ws *workspace.Workspace, index *git.Index, present, target *git.Tree) (*git.Tree, error) {
	changes, err := ws.Repo.Diff(ctx, present, target)
	if err != nil {
		return nil, err
	}
	var inTheWay []string
	for _, change := range changes {
		if change.New.Path == "" || change.New.Path == change.Old.Path || change.New.Kind == git.Submodule {
			continue
		}
		if name := obstacle(ws, change.New.Path); name != "" {
			inTheWay = append(inTheWay, ":(literal)"+name)
		}
	}
	if len(inTheWay) == 0 {
		return present, nil
	}
	_, err = index.Run(ctx, strings.Join(inTheWay, "\x00"), "add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul")
	if err != nil {
		return nil, err
	}
	return index.Tree(ctx)
}

// obstacle is what must go before a file can be written under that name: a file
// or link in place of one of its folders, or anything of the name itself.
func obstacle(ws *workspace.Workspace, name string) string {
	walked := ""
	for part := range strings.SplitSeq(name, "/") {
		walked = path.Join(walked, part)
		if info, err := os.Lstat(ws.Path(walked)); err != nil {
			return ""
		} else if !info.IsDir() {
			break
		}
	}
	return walked
}

// withPresentLogs is the snapshot's tree, but with the logs that exist now.
func withPresentLogs(ctx context.Context, ws *workspace.Workspace, present *git.Tree, s Snapshot) (*git.Tree, error) {
	files, err := present.Files(ctx)
	if err != nil {
		return nil, err
	}
	index, err := ws.IndexOf(ctx, s.Tree)
	if err != nil {
		return nil, err
	}
	defer index.Close()
	if err := index.Put(ctx, slices.DeleteFunc(files, func(file git.Entry) bool { return !agentlog.IsLog(file.Path) })); err != nil {
		return nil, err
	}
	return index.Tree(ctx)
}
