package syntax

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata from what is found")

// expectation is a comment at the end of a fixture's line that lists all that is to be found on that line.
// It is taken off before parsing, since comments bear on the results.
var expectation = regexp.MustCompile(`(?m) +(?://|#)~ (.*)$`)

type fixture struct {
	archive string
	path    string
	source  string
	want    []string // by line, from 0
}

func (x fixture) parse() *File { return Parse(x.path, x.source) }

func loadFixtures(t testing.TB) []fixture { return loadArchives(t, "testdata/*.txtar") }

func loadArchives(t testing.TB, glob string) []fixture {
	t.Helper()
	archives, err := filepath.Glob(glob)
	if err != nil || len(archives) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	var fixtures []fixture
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			x := fixture{archive: name, path: file.Name, source: expectation.ReplaceAllString(string(file.Data), "")}
			for line := range strings.SplitSeq(string(file.Data), "\n") {
				want := ""
				if match := expectation.FindStringSubmatch(line); match != nil {
					want = match[1]
				}
				x.want = append(x.want, want)
			}
			fixtures = append(fixtures, x)
		}
	}
	return fixtures
}

// facts describes what was found in a file, by line from 0.
func facts(f *File) []string {
	found := make([][]string, len(f.lineStarts()))
	note := func(line int, words ...string) {
		found[line-1] = append(found[line-1], strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " "))
	}
	if f.Status() != Parsed {
		note(1, f.Status().String())
	}
	for _, imported := range f.Imports() {
		note(imported.Line, append([]string{"import", imported.Module}, imported.Names...)...)
	}
	for _, d := range f.Definitions() {
		switch {
		case slices.ContainsFunc(f.Tests(), func(test *Test) bool { return test.Span == d.Span }):
		case d.Kind == Value:
			note(d.Line, "Value", d.QualifiedName())
		default:
			note(d.Line, d.Kind.String(), d.QualifiedName(), d.Body().Kind.String())
		}
	}
	for _, test := range f.Tests() {
		note(test.Span.Start, "Test", strings.Join(append(slices.Clone(test.Suite), test.Name), "/"),
			when(test.Placeholder != NotPlaceholder, test.Placeholder.String()), when(test.Assertions > 0, fmt.Sprint("asserts=", test.Assertions)),
			when(test.Skipped, "skipped"), when(test.Focused, "focused"), when(test.Hidden, "hidden"),
			when(len(test.InputLiterals) > 0, fmt.Sprint(test.InputLiterals)))
	}
	for _, literal := range f.BranchLiteralsIn(f.allLines()) {
		note(literal.Line, "branch", literal.Text)
	}
	lines := make([]string, len(found))
	for i := range found {
		lines[i] = strings.Join(found[i], "; ")
	}
	return lines
}

func when(condition bool, word string) string {
	if condition {
		return word
	}
	return ""
}

func compareFacts(t *testing.T, x fixture, got []string) {
	t.Helper()
	for i, want := range x.want {
		if got[i] != want {
			t.Errorf("%s: %s:%d:\n got: %s\nwant: %s", x.archive, x.path, i+1, got[i], want)
		}
	}
}

func TestFixtures(t *testing.T) {
	if *update {
		rewriteFixtures(t)
	}
	for _, x := range loadFixtures(t) {
		compareFacts(t, x, facts(x.parse()))
	}
}

func rewriteFixtures(t *testing.T) {
	archives := map[string]*txtar.Archive{}
	for _, x := range loadFixtures(t) {
		lines := strings.Split(x.source, "\n")
		opener := when(oneOf(x.parse().lang.name, "Elixir Python Ruby shell"), " #~ ")
		if opener == "" {
			opener = " //~ "
		}
		for i, fact := range facts(x.parse()) {
			lines[i] += when(fact != "", opener+fact)
		}
		if archives[x.archive] == nil {
			archives[x.archive] = &txtar.Archive{}
		}
		archives[x.archive].Files = append(archives[x.archive].Files, txtar.File{Name: x.path, Data: []byte(strings.Join(lines, "\n"))})
	}
	for name, archive := range archives {
		if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEveryLanguageHasAFixture(t *testing.T) {
	fixtures := loadFixtures(t)
	for _, lang := range languages {
		if !slices.ContainsFunc(fixtures, func(x fixture) bool { return LanguageName(x.path) == lang.name }) {
			t.Errorf("testdata has no file in %s", lang.name)
		}
	}
}

func TestWindowsLineEndsChangeNothing(t *testing.T) {
	for _, x := range loadFixtures(t) {
		if x.parse().lang != &langShell { // a shell would not run such a file either
			x.source = "\ufeff" + strings.ReplaceAll(x.source, "\n", "\r\n")
			compareFacts(t, x, facts(x.parse()))
		}
	}
}

func TestSectionsChangeNothing(t *testing.T) {
	for _, x := range loadFixtures(t) {
		if f := x.parse(); f.Status() == Parsed && !oneOf(f.lang.name, "Vue Svelte") {
			f = x.parse()
			whole := []*section{f.newSection(extent{0, len(f.src)})}
			f.sections = func() []*section { return whole }
			compareFacts(t, x, facts(f))
		}
	}
}

func TestBlankBodiesStillParse(t *testing.T) {
	for _, x := range loadFixtures(t) {
		f := x.parse()
		if f.Status() != Parsed {
			continue
		}
		blank, same := map[*Definition][]byte{}, map[*Definition][]byte{}
		for _, d := range f.Definitions() {
			blank[d], same[d] = nil, d.BodySource()
		}
		if got := string(f.WithBodies(blank)); Parse(x.path, got).Status() != Parsed {
			t.Errorf("%s %s with blank bodies:\n%s", x.path, Parse(x.path, got).StatusReason(), got)
		}
		if got := string(f.WithBodies(same)); !strings.HasPrefix(got, x.source) {
			t.Errorf("%s was changed by putting its own bodies back:\n%s", x.path, got)
		}
	}
}
