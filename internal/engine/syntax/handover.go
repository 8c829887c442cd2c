package syntax

import (
	"slices"

	"github.com/org/checkpoint-action/internal/engine/words"
)

// The questions in this file are about functions that only dress up what they get from elsewhere.

// workingCalls lists the calls that may do d's work. It gives false where d does some itself, by a loop, a write or, unless that is allowed, markup.
func (d *Definition) workingCalls(allowsMarkup bool) (calls []call, ok bool) {
	ok = true
	d.body.walk(func(n *node) bool {
		c, isCall := callOf(n)
		switch {
		case aborts(n) || n.is(roleAssert):
			return false
		case n.is(roleLoop, roleFunction, roleType), n.is(roleMarkup) && !allowsMarkup, n.child("left").is(roleMember) && containsAny(n.kind, "assignment"):
			ok = false
		case isCall && c.waits():
			return false
		case isCall && !d.isIncidental(c):
			calls = append(calls, c)
		}
		return ok
	})
	return calls, ok
}

// isIncidental reports whether a call only logs, checks the input, or wraps a value or an error.
func (d *Definition) isIncidental(c call) bool {
	name := nameProse(c.name)
	isCondition := c.node.ancestor(func(n *node) bool { return n.field == "condition" }) != nil || c.node.field == "condition"
	c.args = nil
	return c.prints() || c.logs() || c.converts() || c.replies() || c.readsRequest() || c.checksArgument() ||
		says(errorMaker, name) && !c.isDiscarded() || isCondition && says(readingName, name) || newDataCheck(d.file.lang, nil).isDataCall(c)
}

// SoleCall is the one call that does work in a function which otherwise only checks its input and
// arranges its result. Local holds what it leads to in the same file.
func (d *Definition) SoleCall() (sole Call, local []*Definition, ok bool) {
	if d.Kind != Function && d.Kind != Handler || d.Body().Kind != Real {
		return Call{}, nil, false
	}
	calls, ok := d.workingCalls(false)
	if !ok || len(calls) != 1 || slices.Contains(d.parameters(), calls[0].name) || calls[0].receiver.findRole(roleCall, roleNew) != nil {
		return Call{}, nil, false
	}
	isOptional := calls[0].node.ancestor(func(n *node) bool {
		return n.start >= d.body.start && n.is(roleIf, roleCase, roleLambda, roleOperator, roleTry)
	}) != nil
	sole, ok = d.file.callAt(calls[0].node)
	return sole, calls[0].targets(d.file, d), ok && !isOptional
}

// servedSample is the name, such as MOCK_USERS, of the data from which d takes its result, where d has no other source.
func (d *Definition) servedSample() *node {
	if d.file.inTests || !containsAny(words.Fold(d.body.text), "mock", "fake", "dummy") {
		return nil
	}
	subject := nameProse(d.Name) + nameProse(d.Container) + nameProse(stem(d.file.path))
	sample := d.body.find(func(n *node) bool {
		return n.is(roleName) && !isLabel(n) && !n.parent.is(roleCall) && len(words.Split(n.text)) > 1 && saysApartFrom(sampleData, nameProse(n.text), subject)
	})
	// A switch such as MOCK_MODE chooses between the real thing and the other.
	if sample == nil || slices.Contains(d.parameters(), sample.text) || sample.field == "condition" ||
		sample.ancestor(func(n *node) bool {
			return n.start >= d.body.start && (n.is(roleIf, roleCase) || containsAny(n.kind, "ternary", "conditional"))
		}) != nil {
		return nil
	}
	derived := []string{sample.text}
	d.body.walk(func(n *node) bool {
		if n.is(roleLocal) {
			if name, value := binding(n); name != nil && words.Holds(value.source(), derived...) {
				derived = append(derived, name.text)
			}
		}
		return len(derived) < maxDerived
	})
	calls, ok := d.workingCalls(true)
	isOnSample := func(n *node) bool {
		c, isCall := callOf(n)
		return isCall && slices.Contains(derived, c.root)
	}
	if len(calls) == 0 && d.body.findRole(roleMarkup) != nil {
		return nil // a picture, or one value among others
	}
	if !ok || slices.ContainsFunc(calls, func(c call) bool { return !isOnSample(c.node) && c.node.ancestor(isOnSample) == nil }) {
		return nil
	}
	if statements := withoutTry(d.body.statements()); len(statements) == 0 || !words.Holds(statements[len(statements)-1].text, derived...) {
		return nil
	}
	return sample
}

// maxDerived bounds the variables that are followed from one piece of data.
const maxDerived = 20
