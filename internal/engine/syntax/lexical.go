package syntax

import (
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/org/checkpoint-action/internal/engine/words"
)

// The questions in this file are answered from the text, without a parse.

// pattern is a regular expression that is compiled when first used.
type pattern func() *regexp.Regexp

func patternOf(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// importSyntax describes the statements that only pass names on.
type importSyntax struct {
	openers   []string // how one can begin
	statement pattern  // a whole one, in code whose comments and strings are blanked
	renames   pattern  // a line of one that gives something another name
}

func importsLike(openers, statement, renames string) *importSyntax {
	return &importSyntax{strings.Fields(openers), patternOf(`^[ \t]*(?:` + statement + `)[ \t]*;?[ \t\r]*(?:\n|$)`), patternOf(renames)}
}

const (
	renamesWithAs  = `\w\s+as\s`
	maxImportBytes = 32 << 10
)

// OnlyImports reports whether a line is part of an import, a re-export or a list of
// exports, and so is no use of a name. A line that renames what it imports is a use.
func (f *File) OnlyImports(line int) bool {
	e := f.extentOf(Span{line, line})
	return e.start < e.end && covers(f.importStatements(), e.start) && !f.lang.importSyntax.renames().MatchString(f.bare()[e.start:e.end])
}

func (f *File) findImportStatements() []extent {
	if f.lang == nil || f.lang.importSyntax == nil {
		return nil
	}
	code, syntax := f.bare(), f.lang.importSyntax
	// A statement ends before the next that starts with the same word, which keeps failed matches from adding up.
	var candidates []extent
	latest := map[string]int{}
	start := 0
	for line := range strings.Lines(code) {
		if text := strings.TrimLeft(line, " \t"); hasPrefix(text, syntax.openers...) {
			word := text[:nameEnd(text, 1)]
			if i, ok := latest[word]; ok {
				candidates[i].end = min(candidates[i].end, start)
			}
			latest[word] = len(candidates)
			candidates = append(candidates, extent{start, min(len(code), start+maxImportBytes)})
		}
		start += len(line)
	}
	var found []extent
	for _, e := range candidates {
		if len(found) == 0 || found[len(found)-1].end <= e.start {
			if match := syntax.statement().FindStringIndex(code[e.start:e.end]); match != nil {
				found = append(found, extent{e.start, e.start + match[1]})
			}
		}
	}
	return found
}

// MayDefine is false only where the file surely does not define that exact name.
func (f *File) MayDefine(name string) bool {
	for offset := range words.Offsets(f.src, name) {
		if f.lang == nil || f.mayDefineAt(extent{offset, offset + len(name)}) {
			return true
		}
	}
	return false
}

const wordsBeforeUse = "return await new throw raise yield extends implements instanceof typeof if while not and or in"

// maxContextBytes is how far around a name its line is read.
const maxContextBytes = 200

func (f *File) mayDefineAt(name extent) bool {
	before, after := f.src[max(0, name.start-maxContextBytes):name.start], f.src[name.end:min(len(f.src), name.end+maxContextBytes)]
	switch r := f.regions(); {
	case covers(r.comments, name.start):
		return false
	case covers(r.quoted, name.start): // a quoted key or method name
		return hasSuffix(before, `"`, "'", "`") && len(after) > 1 && hasPrefix(strings.TrimLeft(after[1:], " "), ":", "(", "=")
	}
	before, after = strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]), strings.TrimLeft(after, " \t")
	isAssigned := hasPrefix(after, "=", ":", "||=") && !hasPrefix(after, "==")
	switch {
	case covers(f.importStatements(), name.start):
		return words.Holds(before, "mod") || strings.Contains(before, "exports") || before == "" && isAssigned
	case isAssigned:
		return true
	case strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..."):
		// In "def self.a" and "int IShape.Area()", a keyword or a type stands before the chain.
		head := strings.TrimRightFunc(before, func(r rune) bool { return r != ' ' })
		head = strings.TrimSpace(head)
		word := nameBefore(head, len(head))
		return words.Holds(head, "fun") || word != "" && !oneOf(word, wordsBeforeUse) || strings.HasSuffix(head, ">") && !strings.HasSuffix(head, "=>")
	case strings.HasSuffix(before, "("):
		return strings.HasPrefix(after, ",") || f.lang.bareSignatures && strings.HasPrefix(after, ")(")
	case before == "" && strings.HasPrefix(after, "("):
		return f.lang.bareSignatures || isCapitalised(f.text(name))
	}
	return !strings.HasPrefix(after, ".") && !hasSuffix(before, "=", "=>", "!", "+", "<", "&&", "||") &&
		!oneOf(nameBefore(before, len(before)), wordsBeforeUse)
}

// HoldsCode reports whether the file has more than comments and the lines that only make it valid.
func (f *File) HoldsCode() bool {
	for line := 1; line <= f.allLines().End; line++ {
		code := strings.TrimSuffix(f.CodeOnLine(line), ";")
		// A package's documentation is what its doc file is there for.
		isBareClause := strings.HasPrefix(code, "package ") && strings.Count(code, " ") == 1 && !strings.Contains(f.src, "// Package ")
		if code != "" && !isBareClause && (f.lang == nil || !slices.Contains(f.lang.filler, code)) {
			return true
		}
	}
	return directiveComment().MatchString(f.src)
}

// directiveComment matches a comment that a compiler, a bundler or a generator of API descriptions acts on.
var directiveComment = patternOf(`(?m)^\s*(?://go:(?:generate|embed) |/// *<reference |(?://| \*) *@(?:swagger|openapi|title|OA\\)|(?://|#| \*)= *[a-z_]+ )`)

// ConflictLine is the first line of a merge conflict that was left unresolved, or 0.
func (f *File) ConflictLine() int {
	if !strings.Contains(f.src, "<<<<<<<") {
		return 0
	}
	start, opened, divided, fenced := 0, -1, false, false
	isMarkdown := hasSuffix(strings.ToLower(f.path), ".md", ".mdx", ".markdown")
	for line := range strings.Lines(f.src) {
		marker, _, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		switch {
		case isMarkdown && opened < 0 && hasPrefix(line, "```", "~~~"):
			fenced = !fenced
		case marker == "<<<<<<<" && !fenced && !covers(f.regions().quoted, start) && !covers(f.regions().comments, start):
			opened, divided = start, false
		case marker == "=======":
			divided = opened >= 0
		case marker == ">>>>>>>" && divided:
			return f.lineAt(opened)
		}
		start += len(line)
	}
	return 0
}

// MayQuoteConflict reports whether a file that is no program could hold a conflict's markers on
// purpose: it is a test's input, or text whose examples cannot be told from the rest.
func MayQuoteConflict(file string) bool {
	isSample := isSampleInput(file) && containsAny(file, "fixtures", "test")
	return isSample || IsTestPath(file) || hasSuffix(strings.ToLower(file), ".rst", ".adoc", ".tex", ".org", ".mdc", ".snap")
}

// inlineTestSyntax describes tests that stand in a product file.
type inlineTestSyntax struct {
	isUsual bool
	signs   []string // a file with such tests holds one of these
	opener  pattern  // of the block that holds them, up to its brace
}

// MayHoldTests reports, without a parse, whether a file is worth asking for its tests.
func MayHoldTests(file, src string) bool {
	if lang := languageOf(file, src); lang != nil && lang.inlineTests != nil && containsAny(src, lang.inlineTests.signs...) {
		return true
	}
	return IsTestPath(file) || path.Ext(file) == ".zig" && containsAny(src, "\ntest \"", "\ntest {")
}

// HasInlineTests reports whether a file is in a language whose tests usually stand beside its code.
func HasInlineTests(file string) bool {
	lang := languageOf(file, "")
	return lang != nil && lang.inlineTests != nil && lang.inlineTests.isUsual
}

// InlineTests is the lines of the first module of tests inside a product file, or the zero Span.
func (f *File) InlineTests() Span {
	if modules := f.testModules(); len(modules) > 0 {
		return f.spanOf(modules[0])
	}
	return Span{}
}

func (f *File) findTestModules() []extent {
	if f.lang == nil || f.lang.inlineTests == nil || !containsAny(f.src, f.lang.inlineTests.signs...) {
		return nil
	}
	var modules []extent
	for code, from := f.bare(), 0; ; {
		match := f.lang.inlineTests.opener().FindStringIndex(code[from:])
		if match == nil {
			return modules
		}
		modules = append(modules, extent{from + match[0], bracketEnd(code, from+match[1]-1)})
		from = modules[len(modules)-1].end
	}
}

// bracketEnd is the offset after the bracket that closes the one at i, in blanked code.
func bracketEnd(code string, i int) int {
	opener, closer := code[i], closerOf(code[i])
	for open := 0; i < len(code); i++ {
		switch code[i] {
		case opener:
			open++
		case closer:
			if open--; open == 0 {
				return i + 1
			}
		}
	}
	return len(code)
}

// IsTestCode reports whether the definition is a test or serves only tests.
func (d *Definition) IsTestCode() bool {
	f := d.file
	return f.inTests || covers(f.testModules(), d.nameStart) || f.mayHoldTests() && f.isInTest(d.Line)
}

func (f *File) isInTest(line int) bool {
	tests := f.Tests()
	i := sort.Search(len(tests), func(i int) bool { return tests[i].Span.End >= line })
	return i < len(tests) && tests[i].Span.Contains(line)
}
