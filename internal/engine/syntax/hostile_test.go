package syntax

import (
	"strings"
	"testing"
)

// askEverything calls every method, and checks that each line given lies in the file.
func askEverything(t *testing.T, f *File) {
	lines := strings.Count(f.src, "\n") + 1
	check := func(span Span) {
		if span.Start < 1 || span.End < span.Start || span.End > lines {
			t.Fatalf("%s: %v is not within %d lines", f.path, span, lines)
		}
	}
	blank := map[*Definition][]byte{}
	for _, d := range f.Definitions() {
		check(d.Span)
		body := d.Body()
		check(Span{body.Line, body.Line})
		if body.Kind.IsStub() && d.outer.broken {
			t.Fatalf("%s: %s does not parse, yet is called a stub", f.path, d.Name)
		}
		blank[d] = nil
		d.Forward()
		_ = [...]bool{d.IsEntryPoint(), d.IsPrivate(), d.IsInterface(), d.IsDouble(), d.DoesNothing(), d.IsOnlyDeclared(), d.IsTestCode()}
	}
	f.WithBodies(blank)
	for _, test := range f.Tests() {
		check(test.Span)
	}
	for _, comment := range f.CommentsIn(f.allLines()) {
		check(comment.Span)
	}
	for line := range min(lines, 1000) {
		f.CodeWithoutStrings(line)
		f.OnlyImports(line)
	}
	for _, call := range f.CallsIn(f.allLines()) {
		check(Span{call.Line, call.Line})
	}
	markRegions(t, f.path, f.src)
	f.MayDefine("f")
	f.ConflictLine()
	f.InlineTests()
	f.StatusReason()
	f.Find("a.f")
	f.Mentions("f")
	for _, route := range f.Routes() {
		check(route.Span)
	}
	f.Elisions()
	project := memoryProject{f.path: f.src, "Cargo.toml": "[package]", "go.mod": "module a"}
	IsLeftOutOfBuild(project, f.path)
	for _, imported := range f.Imports() {
		Resolve(project, f.path, imported)
	}
	f.BranchLiteralsIn(f.allLines())
}

func TestHostileInputs(t *testing.T) {
	const n = 1100 // more than fits the buffer in which grammars keep what is open
	nest := func(opener, closer string) string { return strings.Repeat(opener, n) + strings.Repeat(closer, n) }
	var stairs strings.Builder
	for i := range 600 {
		stairs.WriteString(strings.Repeat(" ", i) + "def f():\n")
	}
	inputs := []string{
		nest("(\n", ")\n"), nest("{\n", "}\n"), nest("f(\n", ")\n"), nest("<a>\n", "</a>\n"), nest("\"${\n", "}\"\n"), nest("\"#{\n", "}\"\n"),
		nest("\"\\(\n", ")\"\n"), nest("f\"{\n", "}\"\n"), nest("$\"{\n", "}\"\n"), nest("\"${ // }\n", ""), nest("/*\n", "*/\n"), nest("function f() {\n", "}\n"),
		nest("it('a', () => {\n", "})\n"), nest("cat <<A\n$(", "\nA\n)"), nest("f(<<A,\n#{", "}\nA\n)"), nest("<<<A\n{$a[", "]}\nA\n"),
		"cat <<" + strings.Repeat("A", n) + "\n" + strings.Repeat("a\n", n), "x = f" + strings.Repeat("\n.f()", n), stairs.String(),
		"x = r" + strings.Repeat("#", n) + "\"\n" + strings.Repeat("a\n", n), strings.Repeat("\xff\xfe\x80 f(\"\xc3\n", n/10),
		"x = <<" + strings.Repeat("A", 300) + "\na\n", "cat <<" + strings.Repeat("A", 1014) + "\na\n", "f " + strings.Repeat("<<AB,\n", 300),
		strings.Repeat("x", 10<<20), strings.Repeat("'", 100_000), "\x7fELF\x00\x01",
	}
	paths := []string{"tests/a.sql", "tests/a.yml"}
	for _, lang := range languages {
		paths = append(paths, "tests/a"+lang.extensions[0])
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			for _, src := range inputs {
				if strings.HasSuffix(path, ".php") {
					src = "<?php\n" + src
				}
				askEverything(t, Parse(path, src))
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	for _, x := range loadFixtures(f) {
		f.Add(x.path, x.source)
	}
	f.Fuzz(func(t *testing.T, path, src string) { askEverything(t, Parse(path, src)) })
}

// Cutting a file short or dropping a line leaves nodes without the parts that the grammar promises.
func TestDamagedFixtures(t *testing.T) {
	for _, x := range append(loadFixtures(t), loadArchives(t, "testdata/*/*.txtar")...) {
		for at := 0; at < len(x.source); at += 37 {
			askEverything(t, Parse(x.path, x.source[max(0, at-400):at]))
			askEverything(t, Parse(x.path, x.source[:min(at, 40)]+x.source[at:min(len(x.source), at+400)]))
		}
	}
}
