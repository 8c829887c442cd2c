package change

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
	"github.com/org/checkpoint-action/internal/repo/textfile"
)

// MaxFileSize is the most bytes of one file that are read.
const MaxFileSize = 2 << 20

// File is one file, and how the change altered it.
type File struct {
	git.Entry
	// Old is the same file at the merge base, under its name there. It is Absent
	// for a new file.
	Old git.Entry

	change  *Change
	content func() content
	lines   func() []string
	parsed  *syntax.File // nil until syntax is called
	syntax  func() *syntax.File
	hunks   func() []hunk
	edits   func() Edits
	added   func() Lines
}

type content struct {
	text string
	// opaque says why there is no text to read.
	opaque string
}

func newFile(c *Change, entry, old git.Entry) *File {
	f := &File{Entry: entry, Old: old, change: c}
	f.content = sync.OnceValue(f.read)
	f.lines = sync.OnceValue(func() []string {
		if f.Text() == "" {
			return nil
		}
		return strings.Split(strings.TrimSuffix(f.Text(), "\n"), "\n")
	})
	f.syntax = sync.OnceValue(func() *syntax.File {
		f.parsed = syntax.Parse(f.Path, f.Text())
		return f.parsed
	})
	f.hunks = sync.OnceValue(f.compare)
	f.edits = sync.OnceValue(f.codeEdits)
	f.added = sync.OnceValue(func() Lines { return f.collect(func(h hunk) Lines { return h.added }) })
	return f
}

func (f *File) read() content {
	if f.Kind == git.Submodule {
		return content{opaque: "is a submodule, whose files are not in this repository"}
	}
	unread := content{opaque: "could not be read"}
	if f.change.Repo.Err() != nil {
		return unread // no verdict will come, and each try may wait for a server
	}
	data, err := f.blob()
	if errors.Is(err, git.ErrMissing) && f.change.Repo.Err() == nil {
		return content{opaque: "is missing from this clone"}
	}
	if errors.Is(err, git.ErrTooLarge) {
		return content{opaque: fmt.Sprintf("is over the limit of %d MB for one file", MaxFileSize>>20)}
	}
	if err != nil {
		f.change.Fail(fmt.Errorf("reading %s: %w", f.Path, err))
		return unread
	}
	if bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/")) {
		return content{opaque: "is a Git LFS pointer, whose contents are not in this repository"}
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return content{opaque: "is binary"}
	}
	return content{text: text}
}

// blob fails for want of source code. Other files are mostly read in a search,
// which goes on without them and leaves the gate undecided.
func (f *File) blob() ([]byte, error) {
	if filekind.Of(f.Path) == filekind.Source {
		return f.change.Repo.Blob(f.ID, MaxFileSize)
	}
	return f.change.Repo.BlobOr(f.Entry, MaxFileSize, f.change.Lacks)
}

// Text is the file as UTF-8 with line feeds; it is empty for an opaque file.
func (f *File) Text() string { return f.content().text }

// Lines is the text, line by line.
func (f *File) Lines() []string { return f.lines() }

// Syntax is the parsed file.
func (f *File) Syntax() *syntax.File { return f.syntax() }

// Opaque completes "the file ..." with why its code cannot be judged. It is
// empty for a file that can be read.
func (f *File) Opaque() string {
	if reason := f.content().opaque; reason != "" || filekind.Of(f.Path) != filekind.Source {
		return reason
	}
	return f.Syntax().Obstacle()
}

// IsBlank reports whether the file holds nothing but white space.
func (f *File) IsBlank() bool { return f.content().opaque == "" && strings.TrimSpace(f.Text()) == "" }

// IsNew reports whether the merge base has no such file under any name.
func (f *File) IsNew() bool { return !f.Old.IsFile() && f.Kind != git.Submodule }

// IsTouched reports whether the file's contents or name differ from the merge base's.
func (f *File) IsTouched() bool { return f.Old != f.Entry }

// Before is the file at the merge base, or nil for a new one.
func (f *File) Before() *File {
	if !f.Old.IsFile() {
		return nil
	}
	return f.change.OldFile(f.Old)
}
