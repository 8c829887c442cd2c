package syntax

import (
	"fmt"
	"strings"
	"testing"
)

// manyFunctions is a file of functions called sum0, sum1 and so on.
func manyFunctions(path string, count int) string {
	function := map[string]string{
		"a.py": "def sum%d(items, limit):\n    total = 0\n    for item in items:\n        if item > limit:\n            total += item - limit\n    return total\n\n\n",
		"a.ts": "export function sum%d(items: number[], limit: number): number {\n  let total = 0;\n  for (const item of items) {\n" +
			"    if (item > limit) total += item - limit;\n  }\n  return total;\n}\n\n",
		"a.go": "func sum%d(items []int, limit int) int {\n\ttotal := 0\n\tfor _, item := range items {\n\t\ttotal += max(0, item-limit)\n\t}\n\treturn total\n}\n\n",
	}[path]
	var src strings.Builder
	for i := range count {
		fmt.Fprintf(&src, function, i)
	}
	return src.String()
}

// askAbout asks what verifying one ticked function takes.
func askAbout(f *File, name string) {
	d := f.Find(name)[0]
	d.Body()
	f.CommentsIn(d.Span)
	f.BranchLiteralsIn(d.Span)
	f.CodeOnLine(d.Line)
}

// Each operation is fifty files of thirty functions.
func BenchmarkFiftyFiles(b *testing.B) {
	paths := []string{"a.py", "a.ts", "a.go"}
	var sources []string
	for _, path := range paths {
		sources = append(sources, manyFunctions(path, 30))
	}
	run := func(name string, ask func(*File)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for i := range 50 {
					ask(Parse(paths[i%3], sources[i%3]))
				}
			}
		})
	}
	run("one function", func(f *File) { askAbout(f, "sum7") })
	run("whole file", func(f *File) { f.Definitions() })
}

func BenchmarkScan(b *testing.B) {
	var size int
	fixtures := loadFixtures(b)
	for i := range fixtures {
		fixtures[i].source = strings.Repeat(fixtures[i].source, 10)
		size += len(fixtures[i].source)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, x := range fixtures {
			Scan(x.path, x.source, func(RegionKind, int, int) {})
		}
	}
}

func BenchmarkBodies(b *testing.B) {
	fixtures := loadFixtures(b)
	b.ReportAllocs()
	for b.Loop() {
		for _, x := range fixtures {
			for _, d := range x.parse().Definitions() {
				d.Body()
			}
		}
	}
}

// Each operation is one file of twelve tests.
func BenchmarkTests(b *testing.B) {
	src := "import { test, expect } from 'vitest';\n"
	for i := range 12 {
		src += fmt.Sprintf("test('fee %d', () => {\n  expect(fee(%d)).toBe(20);\n});\n", i, i)
	}
	b.ReportAllocs()
	for b.Loop() {
		Parse("a.test.ts", src).Tests()
	}
}
