package syntax

import (
	"slices"
	"strings"
)

// outline sums up what the statements of a function do.
type outline struct {
	data *dataCheck

	output     []*node // statements that print or log
	result     *node   // the data that it returns
	unfinished *node   // the statement that reports "not implemented", whatever the input
	// kept is its first work, where the latest statement only keeps that call's result under keptAs, or drops it.
	kept     *call
	keptAs   string
	forward  *call // the call that it hands its work to, when it does nothing else
	preamble *node // the last of the opening statements that only read the input or refuse it
	waits    bool
	filler   bool // it sleeps, or sets variables to data
	works    bool // it does anything else
}

func outlineOf(d *Definition) *outline {
	o := &outline{data: newDataCheck(d.file.lang, d.parameters())}
	statements := withoutTry(withoutScope(d.body.statements()))
	mayHaveReturned := false
	for i, statement := range statements {
		if !mayHaveReturned && reportsUnfinished(statement, !o.works && o.preamble == nil) {
			o.unfinished = statement
			break
		}
		if putsUserOff(statement) && !d.isNamedForOutput() {
			o.output = append(o.output, statement)
			continue
		}
		o.add(statement, i == len(statements)-1 || statement.is(roleReturn))
		if statement.is(roleReturn) {
			break
		}
		mayHaveReturned = mayHaveReturned || mayReturn(statement)
	}
	return o
}

// scopeCalls run the block that they are given, with a clock, a dispatcher or a net around it, and do nothing else.
const scopeCalls = "runTest runBlocking runBlockingTest testApplication runComposeUiTest withContext coroutineScope supervisorScope runCatching " +
	"fakeAsync waitForAsync"

// withoutScope gives the statements inside, where a body is one such call.
func withoutScope(statements []*node) []*node {
	if len(statements) != 1 {
		return statements
	}
	only := statements[0]
	if only.is(roleReturn) {
		only = returned(only)
	}
	if c, ok := callOf(only); ok && c.isBare() && oneOf(c.name, scopeCalls) && c.lambda() != nil {
		return bodyOf(c.lambda()).statements()
	}
	return statements
}

// withoutTry unwraps try statements: their handlers matter only if something in them can fail.
func withoutTry(statements []*node) []*node {
	var list []*node
	for _, statement := range statements {
		if statement.is(roleTry) && statement.ofKind("finally_clause", "finally_block", "else_clause") == nil && statement.kid(0).is(roleBlock) {
			list = append(list, statement.kid(0).statements()...)
		} else {
			list = append(list, statement)
		}
	}
	return list
}

// mayReturn reports whether n can leave the function, or arranges to recover from a panic in it.
func mayReturn(n *node) bool {
	return n.find(func(d *node) bool { return d.is(roleReturn) || hasPrefix(d.kind, "yield", "goto_", "defer_") }) != nil
}

func (o *outline) add(statement *node, isLast bool) {
	value := statement
	if statement.is(roleReturn) {
		if value = returned(statement); value == nil {
			return
		}
	}
	c, isCall := callOf(value)
	kept := o.kept
	o.kept = nil
	switch {
	case kept != nil && isLast && (value.text == o.keptAs || o.keptAs == "" && isSuccess(value)):
		o.forward = kept
	case isOutput(value):
		o.output = append(o.output, value)
	case isCall && c.waits():
		o.waits, o.filler = true, true
	case isGuard(value) && !o.works:
		o.preamble = value
	case value.is(roleLocal):
		o.bind(value)
	case (isLast || isCall && c.replies()) && o.data.isData(value):
		o.result = value
	case isCall && isLast && !o.works && o.preamble == nil && !computes(c.args):
		o.forward, o.works = &c, true
	case isCall && !o.works && o.preamble == nil && !computes(c.args):
		o.kept, o.keptAs, o.works = &c, "", true
	default:
		o.works = true
	}
}

// isSuccess reports whether a result is what a language demands of a function that has nothing to give.
func isSuccess(result *node) bool { return oneOf(result.text, "Ok(()) nil :ok Task.CompletedTask") }

func (o *outline) bind(declaration *node) {
	name, value := binding(declaration)
	before := *o.data
	switch {
	case name != nil && o.data.isData(value):
		o.data.locals[name.text] = true
		o.filler = o.filler || name.text != "_"
	case !o.works && onlyReads(declaration):
		*o.data, o.preamble = before, declaration
	default:
		if c, isCall := callOf(value); name != nil && isCall && !o.works && o.preamble == nil && !computes(c.args) {
			o.kept, o.keptAs = &c, name.text
		}
		o.works = true
	}
}

// isGuard reports whether a statement is an if that only throws or sends a response.
func isGuard(statement *node) bool {
	if !statement.is(roleIf) || len(statement.kids) != 2 {
		return false
	}
	condition, branch := splitIf(statement)
	steps := branch.statements()
	if len(steps) == 2 && steps[1].is(roleReturn) && returned(steps[1]) == nil {
		steps = steps[:1]
	}
	if len(steps) != 1 || !onlyReads(condition) {
		return false
	}
	step := steps[0]
	if step.is(roleReturn) {
		step = returned(step)
	}
	c, isCall := callOf(step)
	return aborts(step) || isCall && c.replies() && !computes(c.args)
}

// onlyReads reports whether n calls nothing but what reads a web request or mock data.
func onlyReads(n *node) bool {
	return n.find(func(d *node) bool {
		c, isCall := callOf(d)
		return isCall && !c.converts() && !c.readsRequest() && !says(sampleName, nameProse(c.root)) || strings.HasPrefix(d.kind, "yield")
	}) == nil
}

// returned is the value of a return statement, or nil.
func returned(statement *node) *node {
	value := statement.last().unwrap()
	if value.is(roleCollection, roleArguments) && value.isKind("expression_list", "argument_list") && len(value.kids) == 1 {
		return value.kids[0].unwrap()
	}
	return value
}

// isOutput reports whether a statement prints or logs values that are at hand.
func isOutput(statement *node) bool {
	if statement.is(rolePrint) {
		return !computes(statement.kids)
	}
	c, ok := callOf(statement)
	return ok && (c.prints() || c.logs()) && !computes(c.args)
}

func computes(values []*node) bool {
	return slices.ContainsFunc(values, func(value *node) bool {
		return value.find(func(n *node) bool {
			c, isCall := callOf(n)
			return isCall && !c.converts() || n.is(roleLambda, roleIf) || n.isKind("token_tree", "arithmetic_expansion")
		}) != nil
	})
}
