package syntax

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

func expectEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

func TestStatus(t *testing.T) {
	for _, c := range []struct {
		path, src string
		status    Status
		reason    string
	}{
		{"a.py", "", Parsed, ""},
		{"a.go", "package a\n\ntype A struct{}", Parsed, ""},
		{"a.py", "# caf\xe9\nx = 1\n", Parsed, ""},
		{"a.kt", "class A\n    @Inject\n    constructor(val b: B) {\n    fun c() {}\n}\nfun interface D {\n    fun e()\n}", Parsed, ""},
		{"a.ts", "const a = await original<typeof import('a')>();", Parsed, ""},
		{"a.vue", "<template/>", Parsed, ""},
		{"a.py", "x = 1\n\ndef f(:\n", Partial, "has syntax that Checkpoint cannot parse near line 3"},
		{"a.zig", "pub fn f() void {}", NoGrammar, "is in a language that Checkpoint cannot parse"},
		{"a.py", "x\x00", Unreadable, "is binary"},
		{"a.js", "const logo = '" + strings.Repeat("QUJD", 5000) + "';", Parsed, ""},
		{"a.js", strings.Repeat("f();", 2000), Unreadable, "is minified"},
		{"a.js", strings.Repeat("f();\n", 500_000), Unreadable, "is larger than 2 MB"},
	} {
		f := Parse(c.path, c.src)
		expectEqual(t, fmt.Sprintf("%s %.20q", c.path, c.src), fmt.Sprint(f.Status(), f.StatusReason()), fmt.Sprint(c.status, c.reason))
		expectEqual(t, "has an obstacle", f.Obstacle() != "", c.status == Unreadable)
	}
}

func TestTooMuchWorkIsNotAnEmptyFile(t *testing.T) {
	// At each opener the lexer reads to the end of the file.
	f := Parse("a.go", strings.Repeat("/* a\n", 20_000))
	expectEqual(t, "status", fmt.Sprint(f.Status(), ": ", f.StatusReason()), "Unreadable: takes too much work to parse")
	expectEqual(t, "error", f.Err(), nil)
	expectEqual(t, "the next file's status", Parse("b.go", "package b").Status(), Parsed)
}

func TestTreesWithoutDefinitionsAreLetGo(t *testing.T) {
	f := Parse("a.test.js", "test('a', () => { expect(b()).toBe(1); });")
	f.Tests()
	runtime.GC()
	expectEqual(t, "the tree is gone", f.sections()[0].tree.Value() == nil, true)
	expectEqual(t, "calls", showCalls(f.CallsIn(Span{1, 1})), "test expect.toBe expect b")
}

func TestFind(t *testing.T) {
	for _, c := range []struct {
		path, src string
		lines     map[string][]int
	}{
		{"shelf/rules.py", "# def renew(): ...\nHELP = 'def renew()'\nclass Loan:\n  def close(self): ...\nclass Hold:\n  def close(self): ...\ndef fee(): ...",
			map[string][]int{"renew": nil, "close": {4, 6}, "Loan.close": {4}, "Hold#close": {6}, "Loan.fee": nil, "rules.fee": {7}, "fee()": {7}, "HELP": {2}, "": nil, "::": nil}},
		{"shelf/a.go", "package shelf\n\ntype Store struct{ rows int }\n\nfunc (s *Store) Save() {}\n\nfunc Open() { local := 1 }",
			map[string][]int{"(*Store).Save": {5}, "Store.rows": {3}, "shelf.Open": {7}, "local": nil}},
		{"a.cpp", "namespace shelf {\nint fee() { return 1; }\n}\nint Loan<T>::due() { return 1; }",
			map[string][]int{"shelf::fee": {2}, "Loan::due": {4}, "Loan.due": {4}}},
		{"a.ts", "class A {\n  #count = 0;\n}\nconst $el = 1;", map[string][]int{"A.#count": {2}, "count": {2}, "$el": {4}}},
		{"a.php", "<?php class A {\n  public $rows;\n}", map[string][]int{"A::$rows": {2}, "A->rows": {2}}},
		{"a.rb", "class A::B\n  def valid?; true; end\nend", map[string][]int{"A::B": {1}, "B#valid?": {2}}},
	} {
		f := Parse(c.path, c.src)
		for name, want := range c.lines {
			var got []int
			for _, d := range f.Find(name) {
				got = append(got, d.Line)
			}
			expectEqual(t, fmt.Sprintf("%s: Find(%q)", c.path, name), got, want)
		}
	}
}

func TestSpansIncludeDecorators(t *testing.T) {
	for path, src := range map[string]string{
		"a.py":   "x = 1\n@cache\ndef f():\n    return 1\n\n",
		"a.rs":   "use a;\n#[inline]\nfn f() {\n}\n",
		"a.ts":   "class A {\n@Get()\nf() {\n}\n}\n",
		"A.java": "class A {\n@Bean\nvoid f() {\n}\n}\n",
	} {
		d := Parse(path, src).Find("f")[0]
		expectEqual(t, path, [2]any{d.Span, d.Line}, [2]any{Span{2, 4}, 3})
	}
}

func TestBodyNamesItsEvidence(t *testing.T) {
	f := Parse("a.py", `def a(x):
    "Does a."
    raise NotImplementedError

def b(x):
    return a(x)

def c(x):
    # TODO: look it up
    return []

def d(x):
    return 42

class E:
    def f(self): pass
`)
	for name, want := range map[string]Body{
		"a": {NotImplemented, 3, "only raises NotImplementedError"},
		"b": {Wrapper, 6, "only calls a, which only raises NotImplementedError"},
		"c": {Admitted, 9, `only returns [], and says "TODO: look it up"`},
		"d": {BareConstant, 13, "ignores its parameters and always returns 42"},
		"E": {Empty, 16, "has only stub methods: f has an empty body"},
	} {
		expectEqual(t, name, f.Find(name)[0].Body(), want)
	}
}

func TestComments(t *testing.T) {
	for _, c := range []struct {
		path, src string
		comments  []Comment
		code      []string
	}{
		{"a.py", "x = '#'  # one\ndef f():\n    '''two\n    lines'''\n",
			[]Comment{{Span{1, 1}, "# one"}, {Span{3, 4}, "'''two\n    lines'''"}}, []string{"x = '#'", "def f():", "", ""}},
		{"a.rs", "/// one\nlet /* two */ x;\n", []Comment{{Span{1, 1}, "/// one"}, {Span{2, 2}, "/* two */"}}, []string{"", "let  x;"}},
		{"a.sql", "SELECT '--' -- one\n/* two\n*/ 1", []Comment{{Span{1, 1}, "-- one"}, {Span{2, 3}, "/* two\n*/"}}, []string{"SELECT '--'", "", "1"}},
		{"a.yml", "url: a#b # it's\nsay: don't # two", []Comment{{Span{1, 1}, "# it's"}, {Span{2, 2}, "# two"}}, []string{"url: a#b", "say: don't"}},
		{"ci/Dockerfile.dev", "# one", []Comment{{Span{1, 1}, "# one"}}, []string{""}},
		{"a.html", "<p><!-- one -->", []Comment{{Span{1, 1}, "<!-- one -->"}}, []string{"<p>"}},
		{"a.md", "# Title", nil, []string{"# Title"}},
	} {
		f := Parse(c.path, c.src)
		expectEqual(t, c.path+" comments", f.CommentsIn(f.allLines()), c.comments)
		for i, want := range slices.Concat([]string{""}, c.code, []string{"", ""}) {
			expectEqual(t, fmt.Sprintf("%s line %d", c.path, i), f.CodeOnLine(i), want)
		}
	}
	expectEqual(t, "comments on line 2", Parse("a.go", "// a\n// b\n// c").CommentsIn(Span{2, 2}), []Comment{{Span{2, 2}, "// b"}})
}

func TestBranchLiteralsIn(t *testing.T) {
	f := Parse("a.py", "def f(x):\n  if x == 1: return 2\n  if x == 3: return 4\n")
	expectEqual(t, "on line 3", f.BranchLiteralsIn(Span{3, 9}), []Literal{{"3", 3}})
}

func TestMentions(t *testing.T) {
	script := "fee(fee)\n// fee\n'fee'\n;`fee ${1}`\n;`${fee}`\nfees, coffee, fee_cap\n"
	expectEqual(t, "in a script", Parse("a.js", script).Mentions("fee"), []int{1, 5})
	expectEqual(t, "without a grammar", Parse("a.zig", script).Mentions("fee"), []int{1, 3, 4, 5})
	expectEqual(t, "in a template", Parse("a.vue", "<p>{{ fee }}</p>\n<script>// fee\n</script>").Mentions("fee"), []int{1})
}

func TestIsTestPath(t *testing.T) {
	for path := range strings.FieldsSeq("a_test.go test_a.py a_test.py conftest.py src/a.test.ts a.spec.jsx __tests__/a.js tests/a.rs " +
		"src/test/java/A.java ATest.java Shelf.Tests/A.cs spec/a_spec.rb spec/support/a.rb ShelfTests/A.swift e2e/a.ts") {
		expectEqual(t, path, IsTestPath(path), true)
	}
	for path := range strings.FieldsSeq("latest.py contest/a.go test.go specs/001/tasks.md src/Contest.java api_spec.py test_plan.md a.spec.yaml attestation.ts") {
		expectEqual(t, path, IsTestPath(path), false)
	}
}

func TestFingerprint(t *testing.T) {
	of := func(src string) string { return Parse("a.test.js", src).Tests()[0].Fingerprint }
	original := of(`it("a", () => { expect(fee("x")).toBe(1); });`)
	expectEqual(t, "renamed and reformatted", of("test('b', () => {\n  // why\n  expect(fee('x')).toBe(1)\n})"), original)
	if of(`it("a", () => { expect(fee("x")).toBe(2); });`) == original {
		t.Error("a changed expectation has the same fingerprint")
	}
}

func TestOnlyWhatIsAskedAboutIsParsed(t *testing.T) {
	for _, path := range []string{"a.py", "a.ts", "a.go"} {
		for _, count := range []int{30, 1000} {
			f := Parse(path, manyFunctions(path, count))
			askAbout(f, "sum7")
			parsed := slices.DeleteFunc(slices.Clone(f.sections()), func(s *section) bool { return s.timesParsed() == 0 })
			expectEqual(t, path+": sections parsed", len(parsed), 1)
		}
	}
}

func TestConcurrentQuestionsShareTheirAnswers(t *testing.T) {
	for _, x := range loadFixtures(t) {
		f := x.parse()
		var group sync.WaitGroup
		group.Go(func() { compareFacts(t, x, facts(f)) })
		for _, d := range x.parse().Definitions() {
			group.Go(func() {
				found := append(f.Find(d.Name), f.DefinitionsIn(d.Span)...)
				if !slices.ContainsFunc(found, func(same *Definition) bool {
					return same.Body() == d.Body() && len(same.Members) == len(d.Members) && slices.Contains(f.Definitions(), same)
				}) {
					t.Errorf("%s: Find(%q) differs from Definitions", x.path, d.Name)
				}
			})
		}
		group.Wait()
	}
}

func TestVocabularyIsInItsSearchForm(t *testing.T) {
	for topic, phrases := range vocabulary() {
		for _, phrase := range phrases {
			if terms := strings.Trim(phrase, " ^$"); terms == "" || !strings.Contains(string(proseOf(terms)), terms) {
				t.Errorf("%q in [%s] can never match", phrase, topic)
			}
		}
	}
}
