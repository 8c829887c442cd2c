package syntax

import (
	"slices"

	"github.com/org/checkpoint-action/internal/engine/words"
)

// testJudge decides whether a test is a placeholder.
type testJudge struct {
	counter *assertionCounter
	test    *testCase
}

// testOutline sums up the statements of a test that have been read so far.
type testOutline struct {
	fixed     map[string]*node // variables that still hold the literal they were given
	parts     []Placeholder    // of its subtests and loops
	checks    bool             // it has an assertion that can fail
	tautology bool             // it has one that cannot
	works     bool             // it runs code
	exercises bool             // it runs code that may be the project's
	mayLeave  bool             // it may have returned
}

func (j testJudge) placeholder(body *node) Placeholder {
	o := testOutline{fixed: map[string]*node{}}
	for _, statement := range withoutScope(body.statements()) {
		if verdict, ends := j.ending(statement, &o); ends {
			return verdict
		}
		j.read(statement, &o)
	}
	return j.conclude(&o)
}

// ending judges a test that gets no further than statement.
func (j testJudge) ending(statement *node, o *testOutline) (verdict Placeholder, ends bool) {
	switch {
	case isSkip(statement), statement.is(roleReturn) && returned(statement) == nil && statement.sibling(1) != nil:
		if o.checks && o.exercises || o.mayLeave {
			return NotPlaceholder, true
		}
		return AlwaysSkips, true
	case outcomeOf(statement, o.fixed) == failsAlways && !j.callsHelper(statement):
		if o.checks && o.exercises || o.mayLeave || j.test.expected && o.works {
			return NotPlaceholder, true
		}
		return AlwaysFails, true
	}
	return NotPlaceholder, false
}

func isSkip(statement *node) bool {
	if statement.is(roleThrow) {
		return words.Holds(statement.text, "SkipTest", "XCTSkip", "SkipException")
	}
	c, ok := callOf(statement)
	return ok && c.skips()
}

// callsHelper reports whether what looks like a library's call is to the project's own function of that name.
func (j testJudge) callsHelper(statement *node) bool {
	c, ok := callOf(statement)
	isOwnImport := func(imported Import) bool {
		return slices.Contains(imported.Names, c.name) && hasPrefix(imported.Module, ".", "@/", "~/")
	}
	return ok && (len(c.targets(j.counter.file, j.test.function)) > 0 || c.isBare() && slices.ContainsFunc(j.counter.file.Imports(), isOwnImport))
}

func (j testJudge) read(statement *node, o *testOutline) {
	if statement.is(roleReturn) {
		statement = returned(statement)
	}
	c, isCall := callOf(statement)
	switch {
	case statement == nil, isOutput(statement), isLiteral(statement), statement.text == "Ok(())",
		isCall && (c.waits() || oneOf(c.root, testHandles) && oneOf(c.name, "Parallel Helper Log Logf") && !computes(c.args) || c.callee == "done"):
		return
	case isCall && c.isSubtest():
		o.parts = append(o.parts, j.placeholder(bodyOf(c.lambda())))
		return
	case statement.is(roleLocal) && o.bind(statement):
		return
	case statement.is(roleLoop) && j.readLoop(statement, o):
		return
	case outcomeOf(statement, o.fixed) == passes && !j.callsHelper(statement), isTrueChain(statement):
		o.tautology = true
		return
	}
	clear(o.fixed)
	o.works = true
	o.checks = o.checks || j.counter.count(statement, j.test.function) > 0 || statement.find(isFailure) != nil
	o.exercises = o.exercises || statement.find(mayCallProject) != nil
	o.mayLeave = o.mayLeave || mayReturn(statement)
}

func isFailure(n *node) bool { return outcomeOf(n, nil) == failsAlways }

// isTrueChain recognises the assertion that Chai writes without a final call.
func isTrueChain(statement *node) bool {
	return hasPrefix(statement.text, "expect(true).to.be.true", "expect(true).to.be.ok")
}

// bind notes a variable that is given a literal. One with a declared type is work: the compiler checks it.
func (o *testOutline) bind(declaration *node) bool {
	name, value := binding(declaration)
	if name == nil {
		return false
	}
	if value = value.unwrap(); value.isKind("expression_list") && len(value.kids) == 1 {
		value = value.kids[0]
	}
	if name.text == "_" && value.is(roleName) || value.source() == name.text {
		return name.up().child("type") == nil
	}
	isTyped := name.up().isKind("variable_declarator", "var_spec") && name.up().child("type") != nil
	if !isLiteral(value) || isTyped {
		return false
	}
	o.fixed[name.text] = value
	return true
}

// readLoop handles a loop that tests nothing: its table is empty, or its body is a placeholder.
func (j testJudge) readLoop(loop *node, o *testOutline) bool {
	body := bodyOf(loop)
	if body == nil {
		return false
	}
	table := loop.child("right", "value")
	if table == nil {
		table = loop.kid(0).child("right")
	}
	if rows := o.fixed[table.source()]; isEmptyCollection(rows) {
		o.parts = append(o.parts, EmptyTest)
		return true
	}
	verdict := j.placeholder(body)
	// A loop whose body fails is a way to assert that there is nothing to loop over.
	isSubtest := func(n *node) bool { c, ok := callOf(n); return ok && c.isSubtest() }
	if verdict == NotPlaceholder || o.fixed[table.source()] == nil && !isLiteral(table) && body.find(isSubtest) == nil {
		return false
	}
	o.parts = append(o.parts, verdict)
	return true
}

func isEmptyCollection(n *node) bool {
	if entries := n.child("body"); entries != nil {
		n = entries
	}
	return n.is(roleCollection) && len(n.kids) == 0
}

// mayCallProject reports whether n is a call of anything but an assertion or the standard library's basics.
func mayCallProject(n *node) bool {
	c, ok := callOf(n)
	if !ok {
		return n.isKind("token_tree") // Rust leaves a macro's arguments unparsed
	}
	return !c.asserts() && !c.fails() && !c.converts() && !c.prints() && !oneOf(c.root, "strings fmt time make append range t")
}

func (j testJudge) conclude(o *testOutline) Placeholder {
	switch {
	case o.checks || j.test.expected && o.works || slices.Contains(o.parts, NotPlaceholder):
		return NotPlaceholder
	case len(o.parts) > 0:
		return slices.Max(o.parts)
	case o.tautology && (!o.works || !j.isSmokeTest()):
		return AlwaysTrue
	case !o.works && words.Fold(j.test.Name) != "contextloads": // Spring fails this empty test when the application cannot start
		return EmptyTest
	}
	return NotPlaceholder
}

// isSmokeTest reports whether the test's name or comments say that running to the end is what it checks.
func (j testJudge) isSmokeTest() bool {
	return says(smokeTest, nameProse(j.test.Name)+proseOf(j.test.node.text))
}
