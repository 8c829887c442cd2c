// Package graph answers questions that cross files: who defines a name, who
// uses it, which routes are registered, what a test reaches. It knows nothing
// of tasks.
//
// Everything is worked out on first use, starting from the files that the change
// touches. Past a limit, and where a language leaves room for doubt, the answer
// is that it cannot be known.
package graph

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
	"github.com/org/checkpoint-action/internal/support/memo"
	"github.com/org/checkpoint-action/internal/support/parallel"
)

// Graph is the code of one change. It is safe for concurrent use.
type Graph struct {
	*change.Change
	// Touched indexes the code and settings that the change adds or edits. Tree
	// indexes all of head's, which takes reading the whole repository.
	Touched, Tree func() *Index
	// ChangesCode is false for a change that can only catch up with earlier work.
	ChangesCode func() bool
	// Text says on which lines of a file the lexicon's words stand.
	Text func(*change.File) *Text

	ctx     context.Context
	lexicon *words.Lexicon
	finders sync.Pool
	imports func(*change.File) []Import
	routed  func() bool
	// mayBeProjectFunction is asked of each call of each test.
	mayBeProjectFunction func(name string) bool
	// newLibraries and newSetupCalls are asked for once for each route that is not found.
	newLibraries  func(*change.File) []string
	newSetupCalls func(*change.File) []syntax.Call
}

// New prepares the graph of a change. Only the words of the lexicon can be searched for; any name can.
func New(ctx context.Context, c *change.Change, lexicon *words.Lexicon) *Graph {
	g := &Graph{Change: c, ctx: ctx, lexicon: lexicon}
	g.finders.New = func() any { return lexicon.NewFinder() }
	g.Touched = sync.OnceValue(func() *Index { return g.indexOpened(change.Searchable(c.Changed.Entries)) })
	g.Tree = sync.OnceValue(func() *Index { return g.indexStreamed(g.ownCode()) })
	g.ChangesCode = sync.OnceValue(func() bool {
		return slices.ContainsFunc(c.Changed.Entries, func(entry git.Entry) bool { return filekind.IsCode(entry.Path) && !filekind.IsToolState(entry.Path) })
	})
	g.Text, g.imports, g.routed = memo.Of(g.readText), memo.Of(g.resolveImports), sync.OnceValue(g.findAnyRoute)
	g.newLibraries, g.newSetupCalls = memo.Of(g.findNewLibraries), memo.Of(g.findNewSetupCalls)
	g.mayBeProjectFunction = memo.Of(g.mayDefineFunction)
	return g
}

// ownCode leaves out what tools have installed in their hidden folders, unless the change works there.
func (g *Graph) ownCode() []git.Entry {
	return slices.DeleteFunc(change.Searchable(g.All().Entries), func(entry git.Entry) bool {
		return filekind.IsToolState(entry.Path) && !g.TouchesFolder(path.Dir(entry.Path))
	})
}

// Each works on all cores, and keeps a fault for Err.
func (g *Graph) Each(count int, work func(index int)) { g.Fail(parallel.Each(g.ctx, count, work)) }

// Open opens files at head.
func (g *Graph) Open(entries []git.Entry) []*change.File {
	g.Expect(entries...)
	files := make([]*change.File, 0, len(entries))
	for _, entry := range entries {
		if entry.IsFile() {
			files = append(files, g.File(entry))
		}
	}
	return files
}

// Place is somewhere in a file at head: a definition, a test, some lines or, with no Span, the whole file.
type Place struct {
	File       *change.File
	Span       syntax.Span
	Definition *syntax.Definition
	Test       *syntax.Test
}

// At is one line of a file.
func At(file *change.File, line int) Place {
	return Place{File: file, Span: syntax.Span{Start: line, End: line}}
}

// Of is where a definition stands.
func Of(file *change.File, definition *syntax.Definition) Place {
	return Place{File: file, Span: definition.Span, Definition: definition}
}

// IsProduct reports whether a path holds what the project ships, and not its tests, examples or tools.
func IsProduct(name string) bool {
	return !syntax.IsTestPath(name) && !syntax.IsShowcasePath(name) && !filekind.IsToolState(name)
}

// LastPart is "save" for "Store.save".
func LastPart(name string) string { return name[strings.LastIndexAny(name, ".:#/")+1:] }
