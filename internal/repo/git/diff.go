package git

import (
	"context"
	"fmt"
	"strings"
)

// Change is one file that differs between two trees. Old is Absent for an added
// file and New for a deleted one; their paths differ for a renamed one.
type Change struct {
	Old, New Entry
}

// Path is where the file is now or, if it was deleted, where it was.
func (c Change) Path() string {
	if c.New.Kind == Absent {
		return c.Old.Path
	}
	return c.New.Path
}

// Diff lists the files that differ. It compares object ids, so no attribute,
// diff driver or submodule setting can hide a change.
func (r *Repo) Diff(ctx context.Context, from, to *Tree) ([]Change, error) {
	if from.ID == to.ID {
		return nil, nil
	}
	out, err := r.Run(ctx, "diff-tree", "-r", "-z", "--raw", "--no-abbrev", "-M", "-l1000", "--ignore-submodules=none", from.ID, to.ID)
	if err != nil {
		return nil, r.noted(err)
	}
	r.partial.uses(from, to)
	var changes []Change
	for records := strings.Split(string(out), "\x00"); len(records) > 2; {
		fields := strings.Fields(strings.TrimPrefix(records[0], ":"))
		if len(fields) != 5 {
			return nil, r.noted(fmt.Errorf("git diff-tree gave an answer that cannot be read: %q", records[0]))
		}
		paths := 1
		if strings.HasPrefix(fields[4], "R") {
			paths = 2
		}
		changes = append(changes, Change{
			Old: side(fields[0], fields[2], records[1]),
			New: side(fields[1], fields[3], records[paths]),
		})
		records = records[1+paths:]
	}
	return changes, nil
}

func side(mode, id, path string) Entry {
	if kind := kindOf(mode); kind != Absent {
		return Entry{Path: path, ID: id, Kind: kind}
	}
	return Entry{}
}
