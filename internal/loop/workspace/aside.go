package workspace

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/org/checkpoint-action/internal/loop/atomicfile"
)

// Commands that promise to leave the checkout as it is, git's folder included,
// keep what they must remember aside, in the user's cache.

// CacheVariable names a folder to use in place of the one in the user's cache.
const CacheVariable = "CHECKPOINT_CACHE"

// Aside is where the file of that name is kept for this working tree.
func (w *Workspace) Aside(name string) (string, error) {
	cache := os.Getenv(CacheVariable)
	if cache == "" {
		users, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		cache = filepath.Join(users, "checkpoint")
	}
	tree := fmt.Sprintf("%.12x", sha256.Sum256([]byte(w.Repo.Root)))
	return filepath.Join(cache, "worktrees", tree, name), nil
}

// WriteAside keeps a file where only this user can read it.
func (w *Workspace) WriteAside(name string, data []byte) error {
	path, err := w.Aside(name)
	if err != nil {
		return err
	}
	folder := filepath.Dir(path)
	if _, err := os.Stat(folder); err != nil {
		dropIdle(filepath.Dir(folder))
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return atomicfile.Writer{Staging: folder, Mode: 0o600, IsCache: true}.Edit(path, func([]byte) ([]byte, error) { return data, nil })
}

// dropIdle clears away after working trees that are gone or unused, which no gc can reach.
func dropIdle(parent string) {
	const longestIdle = 30 * 24 * time.Hour
	folders, _ := os.ReadDir(parent) // at first there is none
	for _, folder := range folders {
		if info, err := folder.Info(); err == nil && time.Since(info.ModTime()) > longestIdle {
			_ = os.RemoveAll(filepath.Join(parent, folder.Name())) // the next new tree tries again
		}
	}
}
