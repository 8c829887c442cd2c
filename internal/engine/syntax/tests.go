package syntax

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"github.com/org/checkpoint-action/internal/engine/words"
)

// Placeholder says why a test proves nothing, if that is so.
type Placeholder int

// The kinds of placeholder.
const (
	NotPlaceholder Placeholder = iota
	EmptyTest
	AlwaysTrue
	AlwaysSkips
	AlwaysFails
	SwallowsFailure   // it catches the failure of every assertion, and goes on
	AcceptsAnyOutcome // each of its assertions holds for success and failure alike
	OwnValuesOnly     // it asserts on nothing but its own literals, locals and mocks
)

func (p Placeholder) String() string {
	return [...]string{"NotPlaceholder", "EmptyTest", "AlwaysTrue", "AlwaysSkips", "AlwaysFails", "SwallowsFailure", "AcceptsAnyOutcome", "OwnValuesOnly"}[p]
}

// Test is one test as written. Its subtests and table rows are part of it.
type Test struct {
	Name  string
	Suite []string // the classes, modules or describe blocks around it, outermost first
	Span  Span
	// Placeholder is not set by a conditional skip, nor for a test with real
	// assertions that is expected to fail or runs only on request.
	Placeholder   Placeholder
	Skipped       bool     // unconditionally skipped, ignored or expected to fail, also through its suite or file
	Focused       bool     // it or its suite is marked to run alone
	Hidden        bool     // the runner does not find it by default
	Assertions    int      // those that can fail, including the ones in helpers of the same file
	Fingerprint   string   // of the body without comments and spacing, to spot moved and renamed tests
	InputLiterals []string // the strings and numbers that it passes to calls other than assertions
	// Calls lists once each what it calls, also through its set-up and the helpers of
	// its file. Those helpers, its own mocks and the test libraries are left out.
	Calls []Call
	// Echoes lists the calls that it makes itself to what it has mocked or stubbed.
	Echoes []Call
	// Parts lists its named subtests, if it is real and one of them is not.
	Parts []*Test
	// OnlyRuns is set where it asserts nothing, calls nothing that may, and does not say that running is its point.
	OnlyRuns bool
	Remote   bool // it drives a process, a browser or a server, so what it reaches cannot be known
}

// testCase is a test that was found but is not judged yet.
type testCase struct {
	Test
	marks
	node       *node
	body       *node
	function   *Definition // nil for a test written as a call
	documented bool        // its checks are a doctest
	fuzzes     bool        // it looks for crashes or returns its verdict, and needs no assertion
}

// marks is what decorators and modifiers say about a test or a suite.
type marks struct {
	skipped  bool // it never runs
	excused  bool // it may fail, or runs only on request
	focused  bool
	expected bool // it must throw
}

func (m marks) and(other marks) marks {
	return marks{m.skipped || other.skipped, m.excused || other.excused, m.focused || other.focused, m.expected || other.expected}
}

// Tests lists the file's tests in source order.
func (f *File) Tests() []*Test { return f.tests() }

func (f *File) findTests() []*Test {
	if f.lang == nil {
		return nil
	}
	var roots []*node
	for _, s := range f.sections() {
		roots = append(roots, s.root())
	}
	var cases []*testCase
	for _, d := range f.Definitions() {
		if d.Kind == Function && f.lang.test != nil {
			if t := caseOf(d); f.lang.test(d, t) {
				cases = append(cases, t)
			}
		}
	}
	skipsAll := false
	for _, root := range roots {
		if root != nil && f.lang.specs {
			cases = append(cases, f.specsIn(root, nil, marks{})...)
		}
		if f.lang.cases != nil {
			cases = append(cases, f.lang.cases(f, root)...)
		}
		skipsAll = skipsAll || slices.ContainsFunc(root.children(), func(n *node) bool { return isSkip(n.unwrap()) })
	}
	slices.SortStableFunc(cases, func(a, b *testCase) int { return cmp.Compare(a.node.start, b.node.start) })

	counter := &assertionCounter{file: f, helpers: map[*Definition]int{}}
	var tests []*Test
	tracer := &tracer{file: f, roots: roots, syntax: cmp.Or(f.lang.tests, &testSyntax{}), known: map[*node]reach{}}
	own := newOwnValues(f)
	for _, t := range cases {
		reached := tracer.ofTest(t)
		t.skipped = t.skipped || skipsAll || reached.skips
		t.judge(counter, own)
		t.Calls, t.Echoes = splitEchoes(reached.calls, reached.stubs)
		t.Remote = reached.remote
		t.OnlyRuns, t.Parts = testJudge{counter, t}.onlyRuns(), testJudge{counter, t}.parts()
		test := t.Test // a pointer into t would keep the tree alive
		tests = append(tests, &test)
	}
	return tests
}

func (j testJudge) onlyRuns() bool {
	t := j.test
	if t.Placeholder != NotPlaceholder || t.Assertions > 0 || t.fuzzes || t.node.doubtful() || j.isSmokeTest() {
		return false
	}
	return !t.Remote && !slices.ContainsFunc(t.Calls, mayCheck) || j.returnsItsVerdict()
}

// returnsItsVerdict reports whether the test tells of failure by returning false, which no runner heeds.
// A file that exits with a status of its own may be a script that does.
func (j testJudge) returnsItsVerdict() bool {
	returnsFalse := func(n *node) bool { return n.is(roleReturn) && returned(n).source() == "False" }
	return j.test.body.find(returnsFalse) != nil && j.test.body.findRole(roleThrow, roleFunction) == nil &&
		!containsAny(j.counter.file.src, "exit(", "SystemExit")
}

// parts judges the subtests that stand directly in the test.
func (j testJudge) parts() []*Test {
	t := j.test
	if t.Placeholder != NotPlaceholder || t.node.doubtful() {
		return nil
	}
	var parts []*Test
	for _, statement := range t.body.statements() {
		if c, ok := callOf(statement); ok && c.isSubtest() && c.args[0].isPlainString() {
			part := t.Test
			part.Name, part.Suite, part.Span = c.args[0].unquoted(), append(slices.Clone(t.Suite), t.Name), j.counter.file.spanOf(statement.extent)
			part.Placeholder = j.placeholder(bodyOf(c.lambda()))
			part.Skipped = t.Skipped || part.Placeholder == AlwaysSkips
			part.Hidden = true // runners know it by another name
			parts = append(parts, &part)
		}
	}
	if !slices.ContainsFunc(parts, func(part *Test) bool { return part.Placeholder != NotPlaceholder }) {
		return nil
	}
	return parts
}

// mayCheck reports whether a call, by its name, may fail the test when a value is wrong.
func mayCheck(c Call) bool {
	return slices.ContainsFunc(words.Split(c.Qualifier+" "+c.Name), func(word string) bool {
		return oneOf(word, "assert check verify expect ensure require validate should must match compare test run unwrap wait by snapshot golden")
	})
}

func caseOf(d *Definition) *testCase {
	t := &testCase{Test: Test{Name: d.Name, Span: d.Span}, marks: marksOf(d.decorators()), node: d.outer, body: d.body, function: d}
	for owner := d.owner; owner != nil; owner = owner.owner {
		t.Suite = append([]string{owner.Name}, t.Suite...)
		t.marks = t.and(marksOf(owner.decorators()))
	}
	if d.owner == nil && d.Container != "" {
		t.Suite = []string{d.Container}
	}
	return t
}

func marksOf(decorators []*node) marks {
	var m marks
	for _, decorator := range decorators {
		name := decoratorName(decorator)
		_, arguments, _ := strings.Cut(strings.Join(strings.Fields(decorator.source()), ""), "(")
		switch {
		case oneOf(name, "skip Disabled Ignore"), oneOf(name, "skipif skipIf") && hasPrefix(arguments, "True,", "True)"):
			m.skipped = true
		case oneOf(name, "ignore expectedFailure Explicit"):
			m.excused = true
		case name == "xfail":
			m.excused = m.excused || arguments == "" || hasPrefix(arguments, ")", "reason=", "strict=", "raises=", "run=", "True")
		case oneOf(name, "should_panic ExpectedException"):
			m.expected = true
		case oneOf(name, "Test Fact Theory Suite"):
			m.skipped = m.skipped || disablesAlways(arguments)
			m.expected = m.expected || hasPrefix(arguments, "expected")
		}
	}
	return m
}

// disablesAlways reads the arguments, without spaces, of a test's attribute in TestNG, xUnit or Swift Testing.
func disablesAlways(arguments string) bool {
	has := func(text string) bool { return strings.Contains(arguments, text) }
	isConditional := has("SkipUnless") || has("SkipWhen") || has(".disabled(if:")
	return !isConditional && (has("enabled=false") || has(`Skip="`) || has(".disabled("))
}

func (t *testCase) judge(counter *assertionCounter, own *ownValues) {
	f := counter.file
	t.Assertions = counter.count(t.body, t.function)
	if t.expected || t.documented {
		t.Assertions++
	}
	if !t.node.doubtful() && !t.documented {
		t.Placeholder = testJudge{counter, t}.placeholder(t.body)
	}
	if t.Placeholder == EmptyTest || t.Placeholder == AlwaysTrue {
		t.Assertions = 0
	}
	t.Skipped = t.skipped || t.excused || t.Placeholder == AlwaysSkips
	if t.skipped && t.Placeholder == NotPlaceholder {
		t.Placeholder = AlwaysSkips
	}
	if t.Placeholder == NotPlaceholder && t.Assertions > 0 && !t.node.doubtful() && !t.documented && !t.expected {
		switch judge := (testJudge{counter, t}); {
		case judge.swallowsFailure():
			t.Placeholder, t.Assertions = SwallowsFailure, 0
		case judge.acceptsAnyOutcome():
			t.Placeholder = AcceptsAnyOutcome
		case f.lang.tests != nil && own.only(t):
			t.Placeholder = OwnValuesOnly
		}
	}
	t.Focused = t.focused
	t.InputLiterals = inputLiterals(t.node)
	code := ""
	if t.body != nil {
		code = f.code(t.body.extent)
	}
	t.Fingerprint = fingerprint(code)
}

// fingerprint also ignores what formatters change: quotes, semicolons and commas.
func fingerprint(code string) string {
	sum := sha256.Sum256([]byte(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`'";,`, r) {
			return -1
		}
		return r
	}, code)))
	return hex.EncodeToString(sum[:8])
}

func inputLiterals(test *node) []string {
	var literals []string
	seen := map[string]bool{}
	test.walk(func(n *node) bool {
		if n.is(roleDecorator) && decoratorName(n) != "parametrize" {
			return false
		}
		var inputs []*node
		if c, ok := callOf(n); ok && !c.isTestMachinery() {
			inputs = c.args
		} else if n.isKind("token_tree") && n.up().isKind("token_tree") && n.sibling(-1).is(roleName) {
			inputs = n.kids // a call inside a Rust macro
		}
		for _, literal := range scalars(inputs...) {
			if text := literal.unquoted(); !seen[text] {
				seen[text] = true
				literals = append(literals, text)
			}
		}
		return true
	})
	return literals
}

func (c call) isTestMachinery() bool {
	return c.asserts() || isPlainCheck(c.name) || c.fails() || c.skips() || c.isSubtest() || isOutput(c.node) ||
		oneOf(c.root, testHandles) && !c.isBare() || specKindOf(c) != notSpec
}
