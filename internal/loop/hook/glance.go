package hook

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/agentlog"
	"github.com/org/checkpoint-action/internal/config"
	"github.com/org/checkpoint-action/internal/loop/workspace"
	"github.com/org/checkpoint-action/internal/tasklist"
)

// glance is what one `git status` tells of the working tree.
type glance struct {
	// fingerprint changes whenever the working tree or the commit under it does.
	fingerprint string
	uncommitted []string
}

func takeGlance(ctx context.Context, ws *workspace.Workspace) (glance, error) {
	records, err := ws.Repo.Records(ctx, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
		"--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	if err != nil {
		return glance{}, err
	}
	var uncommitted []string
	sum := sha256.New()
	budget := int64(2 << 20) // past this many bytes, size and time stand in for contents
	for _, record := range records {
		fmt.Fprintln(sum, record)
		name, ok := pathOf(record)
		if !ok {
			continue
		}
		uncommitted = append(uncommitted, name)
		info, err := os.Lstat(ws.Path(name))
		if err != nil {
			continue // deleted, as the record says
		}
		const costOfOpening = 16 << 10
		if cost := info.Size() + costOfOpening; info.Mode().IsRegular() && cost <= budget && hashFile(sum, ws.Path(name)) == nil {
			budget -= cost
		} else {
			fmt.Fprintln(sum, info.Size(), info.ModTime().UnixNano())
		}
	}
	return glance{fingerprint: fmt.Sprintf("%x", sum.Sum(nil)), uncommitted: uncommitted}, nil
}

// mayClaim reports whether the work since the base touches a task file, the log
// or the configuration. If not, nothing was called done, and no file need be read.
func (g glance) mayClaim(ctx context.Context, ws *workspace.Workspace, base workspace.Base) bool {
	settings, configErr := ws.Config()
	head, headErr := ws.Head()
	if configErr != nil || headErr != nil || base.Commit == "" {
		return true
	}
	matters := func(name string) bool {
		return name == config.Path || agentlog.IsLog(name) || tasklist.IsTaskFile(name, settings.Tasks)
	}
	if touched := slices.ContainsFunc(g.uncommitted, matters); touched || head.ID == base.Commit {
		return touched
	}
	committed, err := ws.Repo.Records(ctx, "diff-tree", "-r", "-z", "--name-only", base.Commit, head.ID)
	return err != nil || slices.ContainsFunc(committed, matters)
}

// pathOf takes the path from a record of a changed, unmerged or untracked file.
func pathOf(record string) (string, bool) {
	before, ok := map[byte]int{'1': 8, 'u': 10, '?': 1}[record[0]]
	fields := strings.SplitN(record, " ", before+1)
	return fields[len(fields)-1], ok
}

func hashFile(sum io.Writer, path string) error {
	contents, err := os.ReadFile(path)
	if err == nil {
		_, err = sum.Write(contents)
	}
	return err
}
