package gc

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"time"

	"github.com/org/checkpoint-action/internal/loop/gate"
	"github.com/org/checkpoint-action/internal/loop/workspace"
)

const (
	maxReceipts = 100
	// A temporary file that is younger may belong to a command that still runs.
	tempLifetime = time.Hour
	stamped      = "[0-9][0-9][0-9][0-9]*T*Z-*"
)

type localFile struct {
	name     string
	modified time.Time
}

func (c *collector) files(context.Context) error {
	if err := c.receipts(); err != nil {
		return err
	}
	for _, folder := range [][3]string{
		{"backup", workspace.BackupsDir, stamped},
		{"review", workspace.ReviewsDir, "*.md"},
		{"hook state", workspace.SessionsDir, "*.json"},
	} {
		for _, file := range c.list(folder[1], folder[2]) {
			if c.isOld(file.modified) {
				c.addFile(folder[0], file, c.tooOld())
			}
		}
	}
	for _, file := range c.list(workspace.TempDir, "*") {
		if c.now.Sub(file.modified) > tempLifetime {
			c.addFile("temporary", file, "left by a command that was killed")
		}
	}
	return nil
}

// receipts spares the last verdict, and the one that the final approval rests on.
func (c *collector) receipts() error {
	ledger, err := gate.ReadLedger(c.ws)
	if err != nil {
		return err
	}
	cited := ""
	for _, decision := range ledger.Decisions {
		if decision.Receipt != "" {
			cited = decision.Receipt
		}
	}
	for rank, file := range c.list(workspace.ReceiptsDir, stamped+".json") {
		switch {
		case rank == 0 || file.name == cited:
		case rank >= maxReceipts:
			c.addFile("receipt", file, fmt.Sprintf("beyond the newest %d", maxReceipts))
		case c.isOld(file.modified):
			c.addFile("receipt", file, c.tooOld())
		}
	}
	return nil
}

// list finds our files in a local folder, the last name first. A folder that is
// reached through a link is someone else's, and has none.
func (c *collector) list(folder, pattern string) []localFile {
	if resolved, err := c.ws.Resolve(folder); err != nil || resolved != c.ws.Path(folder) {
		return nil
	}
	entries, _ := os.ReadDir(c.ws.Path(folder)) // most do not exist until they are needed
	var files []localFile
	for _, entry := range slices.Backward(entries) {
		ours, _ := path.Match(pattern, entry.Name())
		if info, err := entry.Info(); err == nil && ours && (!entry.IsDir() || folder == workspace.TempDir) {
			files = append(files, localFile{name: path.Join(folder, entry.Name()), modified: info.ModTime()})
		}
	}
	return files
}

func (c *collector) addFile(kind string, file localFile, why string) {
	c.add(Item{Kind: kind, Name: file.name, Why: why, remove: func() error { return os.RemoveAll(c.ws.Path(file.name)) }})
}
