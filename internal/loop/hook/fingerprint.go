package hook

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/org/checkpoint-action/internal/loop/workspace"
)

// fingerprint changes whenever the working tree or the commit under it does. It
// costs one `git status`, which names the commit and the files that differ.
func fingerprint(ctx context.Context, ws *workspace.Workspace) (string, error) {
	records, err := ws.Repo.Records(ctx, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
		"--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	budget := int64(2 << 20) // past this many bytes, size and time stand in for contents
	for _, record := range records {
		fmt.Fprintln(sum, record)
		name, ok := pathOf(record)
		if !ok {
			continue
		}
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
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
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
