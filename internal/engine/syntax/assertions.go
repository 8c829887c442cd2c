package syntax

import (
	"strings"
	"sync"

	"github.com/org/checkpoint-action/internal/engine/words"
)

// testHandles are the usual names of the object through which a test reports.
const testHandles = "t tb b f tt"

// asserts reports whether c checks something, by the naming habits of test libraries.
func (c call) asserts() bool {
	name := words.Fold(c.name)
	switch {
	case oneOf(name, notAssertions):
		return false
	case hasPrefix(name, "assert", "debugassert", "propassert", "testassert", "ckassert", "xctassert", "xctunwrap", "refute", "andexpect", "should", "verify"),
		hasPrefix(c.name, "must_", "wont_", "EXPECT_", "REQUIRE", "CHECK", "BOOST_CHECK", "BOOST_REQUIRE", "BOOST_TEST", "expectException", "expectType"), c.checksMock():
		return true
	case c.isBare():
		return oneOf(name, "expect raises warns pass succeed intercept") || c.callee == "#require"
	case oneOf(name, "expect raises warns"):
		return len(c.args) != 1 || !c.args[0].is(roleString) // Rust's expect("why") only unwraps
	case oneOf(c.root, testHandles):
		return oneOf(c.name, "is not ok true false equal deepEqual truthy falsy throws same pass")
	case oneOf(c.root, "s suite"):
		return oneOf(c.name, "Equal NoError Error True False Nil NotNil Len Contains Empty NotEmpty")
	}
	return oneOf(c.root, "assert expect Expect require Assert Assertions StringAssert CollectionAssert assertThat is_expected")
}

// checksMock reports whether c demands that a mock was called, or will be, in a library that does not say "verify" or "assert".
func (c call) checksMock() bool {
	if c.isBare() {
		return hasPrefix(c.name, "coVerify", "confirmVerified")
	}
	return oneOf(strings.TrimSuffix(c.name, "WithAnyArgs"), "Received DidNotReceive expects") || c.callee == "Received.InOrder" ||
		hasPrefix(c.name, "MustHaveHappened", "MustNotHaveHappened")
}

// notAssertions are the other functions of assertion libraries, folded.
const notAssertions = "assertions hasassertions any anything objectcontaining stringcontaining arraycontaining stringmatching resolve extend new"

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

// Asserts reports whether a function holds an assertion that can fail, itself or in a helper of its file.
func (d *Definition) Asserts() bool {
	counter := assertionCounter{file: d.file, helpers: map[*Definition]int{}}
	return d.Kind == Function && d.body != nil && counter.count(d.body, d) > 0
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

// These match an assertion's look at whether a name is a function, and at whether it is anything.
var (
	callableCheck  = patternOf(`typeof [\w.]+|callable\([\w.]+\)|expect\([\w.]+\)\.toBeInstanceOf\(Function`)
	existenceCheck = patternOf(`expect\([\w.]+\)\.(?:toBeDefined|toBeTruthy)|assert [\w.]+ is not None|assertIsNotNone\([\w.]+\)`)
)

// OnlyChecksPresence reports whether all that a line does with a definition is to assert that it exists.
func (f *File) OnlyChecksPresence(line int, d *Definition) bool {
	code := f.CodeWithoutStrings(line)
	rest := callableCheck().ReplaceAllString(code, "")
	if d.Container == "" { // what looks like a method may be a property, which runs when it is read
		rest = existenceCheck().ReplaceAllString(rest, "")
	}
	return containsAny(code, "expect", "assert") && words.Holds(code, d.Name) && !words.Holds(rest, d.Name)
}

// matcherCall matches the method that ends an assertion, as in ".toBe(" and ".assertEqual(".
var matcherCall = patternOf(`\.(?:to(?:Be|Equal|Strict|Have|Match|Contain|Throw)|assert|should)\w*\(`)

// OnlySwapsMatchers reports whether two lines differ in nothing but which comparison they assert.
func OnlySwapsMatchers(before, after string) bool {
	return matcherCall().ReplaceAllString(before, ".(") == matcherCall().ReplaceAllString(after, ".(")
}
