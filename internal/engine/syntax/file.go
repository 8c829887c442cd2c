// Package syntax answers questions about source files: what they define, which
// bodies are stubs, which tests are placeholders, what is comment and what is code.
//
// Each grammar's nodes are mapped to a few roles (call, return, literal and so
// on), and every judgement is written once, against those roles. A language is
// one lang_*.go file, one line in [languages] and one fixture in testdata.
//
// Calling honest code a stub costs more than missing a stub, so whatever does
// not parse is [Unknown] and whatever a language expects to be empty is [Idiom].
package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/org/checkpoint-action/internal/engine/syntax/parser"
)

const (
	maxSourceBytes = 2 << 20
	// A file is minified when most of it stands on lines longer than this.
	minifiedLineBytes = 5000
	// Git looks as far for a NUL byte before it calls a file binary.
	binaryProbeBytes = 8000
)

// Span is a range of lines, 1-based and inclusive.
type Span struct{ Start, End int }

// Contains reports whether line lies in s.
func (s Span) Contains(line int) bool { return s.Start <= line && line <= s.End }

// Overlaps reports whether s and other share a line.
func (s Span) Overlaps(other Span) bool { return s.Start <= other.End && other.Start <= s.End }

// Status says how far a file could be understood.
type Status int

// The statuses of a file.
const (
	Parsed     Status = iota
	Partial           // has syntax errors somewhere, or syntax newer than the grammar
	NoGrammar         // only its text can be searched
	Unreadable        // binary, oversized, minified, or too much work to parse
)

func (s Status) String() string {
	return [...]string{"Parsed", "Partial", "NoGrammar", "Unreadable"}[s]
}

// extent is a half-open range of byte offsets.
type extent struct{ start, end int }

// File is one source file. Its results are computed on first use and shared,
// so callers must not modify them. It is safe for concurrent use.
type File struct {
	path     string
	src      string
	lang     *language // nil without a grammar
	inTests  bool
	memos    sync.Map
	wasSplit atomic.Bool

	obstacle         func() string
	lineStarts       func() []int
	regions          func() regions
	bare             func() string // the source with its comments and the contents of its strings blanked
	importStatements func() []extent
	mayHoldTests     func() bool
	mayHoldRoutes    func() bool
	testModules      func() []extent
	sections         func() []*section
	words            func() map[string]uint64
	definitions      func() []*Definition
	imports          func() []Import
	tests            func() []*Test
	routes           func() []Route
	hasTimersOrDice  func() bool // a cheap sign, to spare most files the search for simulated work
}

// Parse prepares src for questions. The path selects the language; nothing is
// read from disk. The result is never nil: see [File.Status].
//
// The parsing itself is put off. Questions about comments, lines and mentions
// need none, and [File.Find] and the methods that take a span need only the
// declarations that they touch, where the language lets those be told apart.
func Parse(path, src string) *File { return newFile(path, src, languageOf(path, src)) }

func newFile(path, src string, lang *language) *File {
	f := &File{path: path, src: src, lang: lang, inTests: IsTestPath(path)}
	f.lineStarts = sync.OnceValue(f.findLineStarts)
	f.regions = sync.OnceValue(f.findRegions)
	f.bare = sync.OnceValue(func() string { return lexiconOf(path, lang).blanked(src, false) })
	f.importStatements = sync.OnceValue(f.findImportStatements)
	f.mayHoldTests = sync.OnceValue(func() bool { return MayHoldTests(path, src) })
	f.mayHoldRoutes = sync.OnceValue(f.hasSignOfRoutes)
	f.testModules = sync.OnceValue(f.findTestModules)
	f.obstacle = sync.OnceValue(f.findObstacle)
	f.sections = sync.OnceValue(f.findSections)
	f.words = sync.OnceValue(f.indexWords)
	f.definitions = sync.OnceValue(f.allDefinitions)
	f.imports = sync.OnceValue(f.findImports)
	f.tests = sync.OnceValue(f.findTests)
	f.routes = sync.OnceValue(f.findRoutes)
	f.hasTimersOrDice = sync.OnceValue(func() bool { return containsAny(src, "leep", "elay", "setTimeout", "andom", "rand.", "rand(") })
	return f
}

// memo keeps what only one language needs to know of a whole file. Each T stands for one such fact.
func memo[T any](f *File, find func(*File) T) T {
	once, ok := f.memos.Load((*T)(nil))
	if !ok {
		once, _ = f.memos.LoadOrStore((*T)(nil), sync.OnceValue(func() T { return find(f) }))
	}
	return once.(func() T)()
}

// Status says how far the file could be understood.
func (f *File) Status() Status {
	status, _ := f.status()
	return status
}

// StatusReason completes "PATH ..." for a file that is not [Parsed].
func (f *File) StatusReason() string {
	_, reason := f.status()
	return reason
}

func (f *File) status() (Status, string) {
	switch {
	case f.Obstacle() != "":
		return Unreadable, f.Obstacle()
	case f.lang == nil:
		return NoGrammar, "is in a language that Checkpoint cannot parse"
	}
	status, reason := Parsed, ""
	for _, s := range f.sections() {
		switch errorAt, err := s.faults(); {
		case errors.Is(err, parser.ErrTooMuchWork):
			return Unreadable, err.Error()
		case errorAt >= 0 && status == Parsed:
			status, reason = Partial, fmt.Sprintf("has syntax that Checkpoint cannot parse near line %d", f.lineAt(errorAt))
		}
	}
	return status, reason
}

// Err reports a parse so far that failed because of the machine, for want of time or memory.
// Answers about such a file are incomplete whatever its status, and no verdict may rest on them.
func (f *File) Err() error {
	if !f.wasSplit.Load() {
		return nil
	}
	for _, s := range f.sections() {
		if s.timesParsed() == 0 {
			continue
		}
		if _, err := s.faults(); err != nil && !errors.Is(err, parser.ErrTooMuchWork) {
			return fmt.Errorf("%s: %w", f.path, err)
		}
	}
	return nil
}

// GaveUp reports whether a parse so far was stopped for taking too much work.
func (f *File) GaveUp() bool {
	return f.wasSplit.Load() && slices.ContainsFunc(f.sections(), func(s *section) bool {
		if s.timesParsed() == 0 {
			return false
		}
		_, err := s.faults()
		return errors.Is(err, parser.ErrTooMuchWork)
	})
}

// Obstacle completes "PATH ..." for a file that is seen to be [Unreadable] without parsing it, and is "" for any other.
func (f *File) Obstacle() string { return f.obstacle() }

func (f *File) findObstacle() string {
	switch {
	case len(f.src) > maxSourceBytes:
		return fmt.Sprintf("is larger than %d MB", maxSourceBytes>>20)
	case strings.Contains(f.src[:min(len(f.src), binaryProbeBytes)], "\x00"):
		return "is binary"
	case f.lang != nil && f.isMinified():
		return "is minified"
	case f.lang != nil && f.lang.lexicon.scripts != nil && len(scriptElements(f.src)) > maxSections:
		return "has too many scripts"
	case f.lang != nil && f.lang.overflows != nil && f.lang.overflows(f.src):
		return "has too much open at once for its parser"
	}
	return ""
}

// isMinified goes by code alone, since honest files hold long strings.
func (f *File) isMinified() bool {
	hasLongLine := false
	for line := range strings.Lines(f.src) {
		hasLongLine = hasLongLine || len(line) > minifiedLineBytes
	}
	if !hasLongLine {
		return false
	}
	long, total := 0, 0
	for line := range strings.Lines(f.bare()) {
		code := len(line) - strings.Count(line, " ")
		if total += code; code > minifiedLineBytes {
			long += code
		}
	}
	return long > total/2
}

func (f *File) findLineStarts() []int {
	starts := make([]int, 1, strings.Count(f.src, "\n")+1)
	for line := range strings.Lines(f.src) {
		if strings.HasSuffix(line, "\n") {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
	}
	return starts
}

func (f *File) lineAt(offset int) int {
	line, _ := slices.BinarySearch(f.lineStarts(), offset+1)
	return line
}

// lineExtent is the extent of a line that exists, with its line end.
func (f *File) lineExtent(line int) extent {
	starts := f.lineStarts()
	if line == len(starts) {
		return extent{starts[line-1], len(f.src)}
	}
	return extent{starts[line-1], starts[line]}
}

func (f *File) allLines() Span { return Span{1, len(f.lineStarts())} }

// extentOf is the extent of those lines of a span that exist.
func (f *File) extentOf(span Span) extent {
	if !span.Overlaps(f.allLines()) || span.Start > span.End {
		return extent{}
	}
	return extent{f.lineExtent(max(span.Start, 1)).start, f.lineExtent(min(span.End, f.allLines().End)).end}
}

func (f *File) text(e extent) string { return f.src[e.start:e.end] }

// spanOf leaves out the trailing line ends that some grammars count into a node.
func (f *File) spanOf(e extent) Span {
	length := len(strings.TrimRight(f.text(e), " \t\r\n"))
	return Span{f.lineAt(e.start), f.lineAt(e.start + max(length-1, 0))}
}
