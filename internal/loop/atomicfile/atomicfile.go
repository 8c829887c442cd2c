// Package atomicfile replaces files so that a reader, or a crash, meets the old
// contents or the new and nothing in between.
package atomicfile

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Writer replaces files.
type Writer struct {
	// Staging is the folder where new contents wait, so that a crash leaves no
	// litter beside the file. If it is empty or on another device, they wait there.
	Staging string
	// Mode is for files that do not exist yet; others keep theirs.
	Mode fs.FileMode
	// IsCache spares the wait for the disk, where a file that a power cut damages is simply passed over.
	IsCache bool
}

// Read returns the file's contents, or nil if there is no such file.
func Read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return data, err
}

var errChanged = errors.New("another program keeps changing it; try again")

// Edit replaces the file with what change makes of it; a missing file is given
// as nil. An editor that saves in the meantime takes no lock, so then change is
// called again on what it saved.
func (w Writer) Edit(path string, change func(old []byte) ([]byte, error)) error {
	const tries = 10
	for range tries {
		old, err := Read(path)
		if err != nil {
			return err
		}
		updated, err := change(old)
		if err != nil || old != nil && bytes.Equal(old, updated) {
			return err
		}
		if err := w.replace(path, old, updated); !errors.Is(err, errChanged) {
			return err
		}
	}
	return fmt.Errorf("%s: %w", path, errChanged)
}

func (w Writer) replace(path string, old, updated []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if w.Staging != "" {
		if err := w.replaceFrom(w.Staging, path, old, updated); err == nil || errors.Is(err, errChanged) {
			return err
		}
	}
	return w.replaceFrom(filepath.Dir(path), path, old, updated)
}

func (w Writer) replaceFrom(folder, path string, old, updated []byte) error {
	staged := filepath.Join(folder, ".checkpoint-"+rand.Text()+".tmp")
	defer os.Remove(staged)
	if err := w.create(staged, updated); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	if info, err := os.Stat(path); err == nil {
		if err := os.Chmod(staged, info.Mode().Perm()); err != nil {
			return err
		}
	}
	if now, err := Read(path); err != nil || !bytes.Equal(now, old) {
		return cmp.Or(err, errChanged)
	}
	return os.Rename(staged, path)
}

func (w Writer) create(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(w.Mode, 0o666))
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil && !w.IsCache {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}
