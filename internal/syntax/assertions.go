package syntax

import (
	"slices"
	"strings"
	"sync"
)

// testHandles are the usual names of the object through which a test reports.
const testHandles = "t tb b f tt"

// asserts reports whether c checks something, by the naming habits of test libraries.
func (c call) asserts() bool {
	name := fold(c.name)
	switch {
	case hasPrefix(name, "assert", "xctassert", "xctunwrap", "debugassert", "testassert", "ckassert", "refute", "andexpect", "should", "verify") && name != "assertions",
		hasPrefix(c.name, "must_", "wont_", "EXPECT_", "REQUIRE", "CHECK", "BOOST_CHECK", "BOOST_REQUIRE", "BOOST_TEST", "expectException", "expectType"),
		oneOf(name, "expect isexpected raises warns pass succeed") && (c.isBare() || len(c.args) != 1 || !c.args[0].is(roleString)),
		hasPrefix(c.callee, "#require"):
		return true
	}
	return oneOf(c.root, "assert expect Expect require Assert Assertions StringAssert CollectionAssert assertThat is_expected") && !c.isBare() &&
		!oneOf(name, "assertions hasassertions any anything objectcontaining stringcontaining arraycontaining stringmatching resolve extend new") ||
		oneOf(c.root, testHandles) && oneOf(c.name, "is not ok true false equal deepEqual truthy falsy throws same") ||
		oneOf(c.root, "s suite") && oneOf(c.name, "Equal NoError Error True False Nil NotNil Len Contains Empty NotEmpty") || c.callee == "Expect"
}

// fails reports whether c fails the test whenever it is reached.
func (c call) fails() bool {
	switch {
	case c.isBare():
		return oneOf(c.name, "fail flunk XCTFail FAIL ADD_FAILURE TEST_FAIL TEST_FAIL_MESSAGE")
	case oneOf(c.name, "fail Fail FailNow Failf"):
		return oneOf(c.qualifier(), "pytest self this assert require expect Assert Assertions s suite") || oneOf(c.qualifier(), testHandles)
	}
	return oneOf(c.qualifier(), testHandles) && oneOf(c.name, "Error Errorf Fatal Fatalf") || c.callee == "Issue.record"
}

// skips reports whether c skips the test whenever it is reached.
func (c call) skips() bool {
	switch {
	case c.isBare():
		return oneOf(c.name, "skip pending XCTSkip SkipTest GTEST_SKIP SKIP TEST_IGNORE TEST_IGNORE_MESSAGE") && c.hasOnlyMessage()
	case oneOf(c.name, "Skip Skipf SkipNow"):
		return oneOf(c.qualifier(), testHandles) || oneOf(c.qualifier(), "T Assert")
	case oneOf(c.name, "skip xfail fixme todo"):
		return oneOf(c.qualifier(), "pytest this t test ctx context") && c.hasOnlyMessage()
	}
	return oneOf(c.name, "skipTest SkipTest markTestSkipped markTestIncomplete") || c.root == "Assert" && oneOf(c.name, "Ignore Inconclusive")
}

// hasOnlyMessage tells skip("why") from skip(condition, "why").
func (c call) hasOnlyMessage() bool {
	return len(c.args) == 0 || c.lambda() == nil && c.callee != "test.todo" && (isLiteral(c.args[0]) || c.args[0].is(roleString))
}

func (c call) isSubtest() bool {
	return c.lambda() != nil && (c.name == "Run" && len(c.args) == 2 || c.root == "t" && c.name == "test" || c.callee == "test.step")
}

// outcome is what reaching an assertion does to a test.
type outcome int

const (
	noAssertion outcome = iota
	mayFail
	passes
	failsAlways
)

// outcomeOf judges n as an assertion. The variables in fixed hold the literals that they map to.
func outcomeOf(n *node, fixed map[string]*node) outcome {
	c, isCall := callOf(n)
	switch {
	case isCall && c.fails() || aborts(n):
		return failsAlways
	case !n.is(roleAssert) && (!isCall || !c.asserts()):
		return noAssertion
	}
	check := literalCheck{fixed: fixed}
	if n.is(roleAssert) && check.read(n.kid(0)) || isCall && check.read(n) {
		return check.outcome()
	}
	if or := n.kid(0).unwrap(); n.is(roleAssert) && oneOf(or.operator(), "or") && or.last().source() == "True" {
		return passes
	}
	return mayFail
}

// literalCheck reads an assertion that involves nothing but literals.
type literalCheck struct {
	fixed  map[string]*node
	values []*node
	verbs  string // the folded names of its calls, and its operators
}

// plainChecks are what remains of the names of basic assertions and matchers without their prefix.
const plainChecks = "true false truthy falsy ok equal equals eq equalto strictequal deepequal same that nil null none notnull notnil notnone " +
	"defined pass succeed"

func isPlainCheck(name string) bool {
	if oneOf(name, "REQUIRE CHECK") {
		return true
	}
	if name = fold(name); name == "" {
		return false
	}
	for _, prefix := range []string{"xct", "test", "assert", "expect", "to", "be", "is", "are"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return name == "" || oneOf(name, plainChecks)
}

func (k *literalCheck) read(n *node) bool {
	n = n.unwrap()
	if c, ok := callOf(n); ok {
		inner, chained := c.onResultOf()
		isOnLibrary := c.isBare() || c.root == c.qualifier() && oneOf(c.root, "self this t assert require Assert Assertions")
		k.verbs += " " + fold(c.name)
		return isPlainCheck(c.name) && (isOnLibrary || chained && k.read(inner.node)) && !hasWord(c.callee, "not") &&
			!slices.ContainsFunc(c.args, func(arg *node) bool { return !k.read(arg) })
	}
	switch {
	case n.is(roleName) && k.fixed[n.text] != nil:
		k.values = append(k.values, k.fixed[n.text])
	case n.is(roleName):
		isTestifyHandle := n.text == "t" && hasPrefix(n.up().up().source(), "assert.", "require.")
		return isTestifyHandle || oneOf(n.text, "be_truthy be_true")
	case n.operator() == "==" || n.operator() == "===":
		k.verbs += " eq"
		return k.read(n.kids[0]) && k.read(n.kids[1])
	case isLiteral(n):
		k.values = append(k.values, n)
	default:
		return false
	}
	return true
}

func (k *literalCheck) outcome() outcome {
	if len(k.values) == 0 {
		if hasSuffix(k.verbs, "pass", "succeed") {
			return passes
		}
		return mayFail
	}
	first, compares := k.values[0], strings.Contains(k.verbs, "eq") || oneOf("tobe", k.verbs) || oneOf("be", k.verbs)
	isFalse := oneOf(strings.ToLower(first.text), "false 0")
	switch {
	case compares && len(k.values) > 1:
		if second := k.values[1]; len(first.kids)+len(second.kids) == 0 && first.unquoted() != second.unquoted() && len(k.values) == 2 {
			return failsAlways
		}
	case strings.Contains(k.verbs, "fals") != isFalse:
		return failsAlways
	}
	return passes
}

// assertionCounter counts the assertions that can fail, following calls within the file.
type assertionCounter struct {
	file    *File
	helpers map[*Definition]int
	depth   int
}

const (
	maxHelperDepth = 8
	maxAssertions  = 1 << 20 // helpers that call helpers multiply
)

func (a *assertionCounter) count(body *node, from *Definition) int {
	total := 0
	mayLeave := sync.OnceValue(func() bool { return mayReturn(body) })
	body.walk(func(n *node) bool {
		inHelpers, isHelper := a.countInHelpers(n, from)
		result := outcomeOf(n, nil)
		switch {
		case isHelper && (inHelpers > 0 || result == noAssertion):
			total += inHelpers
			return true
		case result == noAssertion:
			return true
		case result == mayFail || isHelper || result == failsAlways && isConditional(n, body, mayLeave):
			total++
		}
		// A chain is one assertion, but the functions handed to it may hold more.
		n.walk(func(d *node) bool {
			if d.is(roleLambda) {
				total += a.count(d, from)
			}
			return !d.is(roleLambda)
		})
		return false
	})
	return min(total, maxAssertions)
}

func (a *assertionCounter) countInHelpers(n *node, from *Definition) (count int, isHelper bool) {
	c, ok := callOf(n)
	if !ok {
		return 0, false
	}
	helpers := c.targets(a.file, from)
	if len(helpers) == 0 {
		return 0, false
	}
	helper := helpers[0]
	if _, known := a.helpers[helper]; !known && a.depth < maxHelperDepth {
		a.helpers[helper] = 0 // ends recursion
		a.depth++
		a.helpers[helper] = a.count(helper.body, helper)
		a.depth--
	}
	return a.helpers[helper], true
}

// isConditional reports whether running body may or may not reach n.
func isConditional(n, body *node, mayLeave func() bool) bool {
	for ; n != body; n = n.parent {
		if c, ok := callOf(n.parent.up()); ok && n.is(roleLambda) && c.isSubtest() {
			return mayLeave()
		}
		if !n.parent.is(roleBlock, roleWrapping, roleLambda) && n.parent != body {
			return true
		}
	}
	return mayLeave()
}
