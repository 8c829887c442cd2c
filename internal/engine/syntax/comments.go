package syntax

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/words"
)

// Comment is a comment or docstring, with its delimiters.
type Comment struct {
	Span Span
	Text string
}

// regions holds what a scan of a file found, in source order.
type regions struct{ comments, quoted []extent }

func (f *File) findRegions() regions {
	var r regions
	lexiconOf(f.path, f.lang).scan(f.src, func(kind RegionKind, start, end int) {
		switch kind {
		case Remark:
			r.comments = append(r.comments, extent{start, end})
		case Quoted:
			r.quoted = append(r.quoted, extent{start, end})
		}
	})
	return r
}

// blanked is src with spaces in place of its comments, and of the contents of its strings unless they are kept.
func (l *lexicon) blanked(src string, keepStrings bool) string {
	code := []byte(src)
	if strings.HasPrefix(src, byteOrderMark) {
		copy(code, "   ")
	}
	l.scan(src, func(kind RegionKind, start, end int) {
		if kind == Code || kind == Quoted && keepStrings {
			return
		}
		for i := start; i < end; i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	})
	return string(code)
}

// CommentsIn lists the comments that overlap a span.
func (f *File) CommentsIn(span Span) []Comment {
	var comments []Comment
	for _, e := range f.commentsIn(f.extentOf(span)) {
		comments = append(comments, Comment{f.spanOf(e), strings.TrimRight(f.text(e), "\r\n")})
	}
	return comments
}

func (f *File) commentsIn(e extent) []extent { return overlapping(f.regions().comments, e) }

// CodeOnLine is a line without its comments and outer spaces.
func (f *File) CodeOnLine(line int) string { return trimLine(f.code(f.extentOf(Span{line, line}))) }

// CodeWithoutStrings is [File.CodeOnLine] with the contents of strings left out too. Their quotes stay.
func (f *File) CodeWithoutStrings(line int) string {
	e := f.extentOf(Span{line, line})
	omitted := slices.Concat(f.commentsIn(e), overlapping(f.regions().quoted, e))
	slices.SortFunc(omitted, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	return trimLine(f.textWithout(e, omitted))
}

func trimLine(line string) string { return strings.TrimSpace(strings.TrimPrefix(line, byteOrderMark)) }

// code is the text of e without comments.
func (f *File) code(e extent) string { return f.textWithout(e, f.commentsIn(e)) }

func (f *File) textWithout(e extent, omitted []extent) string {
	var text strings.Builder
	for _, gap := range omitted {
		text.WriteString(f.src[e.start:max(e.start, gap.start)])
		e.start = min(gap.end, e.end)
	}
	return text.String() + f.text(e)
}

// Mentions lists the lines where identifier stands as a whole word outside comments and strings.
// Without a grammar, strings are searched too: in configuration they are what refers to code.
func (f *File) Mentions(identifier string) []int {
	var lines []int
	for offset := range words.Offsets(f.src, identifier) {
		if r := f.regions(); covers(r.comments, offset) || f.lang != nil && covers(r.quoted, offset) {
			continue
		}
		if line := f.lineAt(offset); len(lines) == 0 || lines[len(lines)-1] != line {
			lines = append(lines, line)
		}
	}
	return lines
}

// Uses reports whether the code has a name anywhere but in its imports.
func (f *File) Uses(name string) bool {
	return slices.ContainsFunc(f.Mentions(name), func(line int) bool { return !f.OnlyImports(line) })
}

// ReadsMember reports whether the code has a name as a member of something, and not just as a variable of its own.
func (f *File) ReadsMember(name string) bool {
	code := f.bare()
	for offset := range words.Offsets(code, name) {
		if hasSuffix(code[:offset], ".", "->") {
			return true
		}
	}
	return false
}

// firstEndingAfter is the index of the first of the sorted extents that ends after offset.
func firstEndingAfter(extents []extent, offset int) int {
	return sort.Search(len(extents), func(i int) bool { return extents[i].end > offset })
}

func overlapping(extents []extent, e extent) []extent {
	rest := extents[firstEndingAfter(extents, e.start):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].start >= e.end })]
}

func covers(extents []extent, offset int) bool {
	i := firstEndingAfter(extents, offset)
	return i < len(extents) && extents[i].start <= offset
}
