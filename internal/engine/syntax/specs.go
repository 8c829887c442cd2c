package syntax

import (
	"slices"
	"strings"
)

// specKind is the part that a call plays in tests written as describe and it calls.
type specKind int

const (
	notSpec specKind = iota
	specSuite
	specTest
)

const (
	suiteCalls = "describe context suite feature xdescribe xcontext fdescribe fcontext shared_examples"
	testCalls  = "it test specify scenario example xit xtest xspecify xscenario fit TEST_CASE SCENARIO"
	// specModifiers can follow either, as in it.skip.each.
	specModifiers = "only skip todo each for concurrent sequential serial parallel shuffle failing fails fail fixme skipIf runIf if describe " +
		"group with throws"
	skipModifiers = "skip todo fixme"
)

// specWords lists the names in the callee of a spec, without the arguments in it: it, skip and each for it.skip.each(table).
func specWords(c call) []string {
	if !oneOf(c.root, suiteCalls) && !oneOf(c.root, testCalls) && !oneOf(c.root, "RSpec Deno") {
		return nil
	}
	if inner, ok := callOf(c.receiver); ok && c.name == "" {
		c = inner
	}
	if len(c.callee) > maxLabelBytes || strings.Contains(c.callee, "(") {
		return nil
	}
	terms := identifiers(c.callee)
	if oneOf(c.root, "RSpec Deno") {
		terms = terms[1:]
	}
	if len(terms) == 0 || slices.ContainsFunc(terms[1:], func(word string) bool { return !oneOf(word, specModifiers) }) {
		return nil
	}
	return terms
}

func specKindOf(c call) specKind {
	terms := specWords(c)
	switch {
	case terms == nil || len(c.args) == 0:
		return notSpec
	case oneOf(terms[0], suiteCalls) || slices.Contains(terms, "describe"):
		if c.lambda() != nil {
			return specSuite
		}
	case !oneOf(terms[0], testCalls) || oneOf(c.name, "each for skipIf runIf if"):
	case c.args[0].is(roleString):
		return specTest
	case c.args[0] == c.lambda() && oneOf(c.name, "skip fixme fail"): // Playwright's way to skip on a condition
	case c.lambda() != nil:
		return specTest
	}
	return notSpec
}

// specsIn finds the tests under n, which lies in the given suite.
func (f *File) specsIn(n *node, suite []string, inherited marks) []*testCase {
	var cases []*testCase
	body := bodyOf(n)
	n.walk(func(n *node) bool {
		c, ok := callOf(n)
		if !ok {
			return true
		}
		if len(suite) > 0 && n.parent == body && c.callee == "pending" && len(c.args) > 0 { // RSpec's example that is yet to be written
			test := Test{Name: specName(c), Suite: suite, Span: f.spanOf(n.extent)}
			cases = append(cases, &testCase{Test: test, marks: marks{skipped: true}, node: n, body: bodyOf(c.lambda())})
			return false
		}
		if own, isTest := f.aliasedTest(c); isTest {
			test := Test{Name: specName(c), Suite: suite, Span: f.spanOf(n.extent)}
			cases = append(cases, &testCase{Test: test, marks: inherited.and(own), node: n, body: bodyOf(c.lambda())})
			return false
		}
		switch specKindOf(c) {
		case specSuite:
			inner := slices.Concat(suite, []string{specName(c)})
			cases = append(cases, f.specsIn(c.lambda(), inner, inherited.and(specMarks(c)))...)
		case specTest:
			if t := f.specCase(c, suite, inherited); t != nil {
				cases = append(cases, t)
			}
		default:
			return true
		}
		return false
	})
	return cases
}

// aliasedTest spots a test that is made through a variable, as after "const itOnLinux = it.skipIf(isWindows)".
func (f *File) aliasedTest(c call) (own marks, isTest bool) {
	if !f.inTests || !c.isBare() || len(c.args) < 2 || !c.args[0].is(roleString) || c.lambda() == nil || specKindOf(c) != notSpec {
		return marks{}, false
	}
	for _, d := range f.members("", c.name) {
		_, value, _ := strings.Cut(d.node.text, "=")
		_, chosen, _ := strings.Cut(value, "?")
		isChosen := oneOf(firstName(chosen), "it test")
		if isChosen {
			value = chosen
		}
		callee, _, _ := strings.Cut(value, "(")
		if chain := identifiers(callee); d.Kind == Value && oneOf(firstName(callee), "it test") && !slices.Contains(chain, "describe") {
			return marks{skipped: !isChosen && oneOf(chain[len(chain)-1], skipModifiers)}, true
		}
	}
	return marks{}, false
}

func (f *File) specCase(c call, suite []string, inherited marks) *testCase {
	t := &testCase{Test: Test{Name: specName(c), Suite: suite}, marks: inherited.and(specMarks(c)), node: c.node, body: bodyOf(c.lambda())}
	t.marks = t.and(marksOf(decorators(c.node, c.node.start)))
	whole := c.node.extent
	switch next := c.node.up().sibling(1); {
	case c.lambda() != nil:
	case next.is(roleBlock): // Catch2's macros read as a call followed by a block
		t.node, t.body, whole.end = next, next, next.end
	case !f.inTests:
		return nil
	case len(c.args) > 1 && !isLiteral(c.args[len(c.args)-1]): // the function is made elsewhere
		t.body = c.args[len(c.args)-1]
	case chainOn(c.node) != c.node: // Pest's it(...)->expect(...)->toBe(...)
		t.body = chainOn(c.node)
	default:
		t.skipped = true
	}
	t.Span = f.spanOf(whole)
	return t
}

// chainOn is the last call of a chain that starts at n and does more than modify a test, or else n.
func chainOn(n *node) *node {
	last := n
	for {
		outer, ok := callOf(n.up())
		if !ok || outer.receiver != n {
			return last
		}
		if n = outer.node; !oneOf(outer.name, specModifiers) {
			last = n
		}
	}
}

func specName(c call) string {
	if name := c.args[0]; !name.is(roleLambda) {
		return name.unquoted()
	}
	return excerpt(bodyOf(c.lambda()).source())
}

func specMarks(c call) marks {
	terms := specWords(c)
	has := func(list string) bool {
		return slices.ContainsFunc(terms, func(word string) bool { return oneOf(word, list) })
	}
	m := marks{
		skipped: has(skipModifiers) || terms[0][0] == 'x' || strings.Contains(c.callee, "skipIf(true)"),
		excused: has("failing fails fail"),
		focused: has("only fit fdescribe fcontext"),
	}
	for _, option := range c.args[1:] {
		options := []*node{option}
		if option.isKind("object", "hash") {
			options = option.kids
		}
		for _, option := range options {
			m = m.and(optionMarks(option))
		}
	}
	// Pest puts modifiers after the test: it(...)->skip().
	if outer, ok := callOf(c.node.up()); ok && outer.receiver == c.node {
		m.skipped = m.skipped || oneOf(outer.name, "skip todo") && (len(outer.args) == 0 || outer.args[0].is(roleString))
		m.expected = outer.name == "throws"
	}
	return m
}

// optionMarks reads an option such as { skip: true } or :focus.
func optionMarks(option *node) marks {
	value := option.child("value")
	if !option.is(roleLiteral) && !value.is(roleString) && value.source() != "true" {
		return marks{}
	}
	name := firstName(option.text)
	return marks{skipped: name == "skip", excused: oneOf(name, "todo pending"), focused: oneOf(name, "only focus")}
}
