package syntax

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// ownValues finds the tests in which nothing of the project takes part. A name that it cannot account for may be the project's.
type ownValues struct {
	file     *File
	syntax   *testSyntax
	imported func() map[string]bool // what the file takes from modules that are not standard; "*" for a wildcard
	helpers  map[*Definition]bool
	depth    int
}

func newOwnValues(f *File) *ownValues {
	o := &ownValues{file: f, syntax: f.lang.tests, helpers: map[*Definition]bool{}}
	o.imported = sync.OnceValue(func() map[string]bool {
		names := map[string]bool{}
		for _, imported := range f.Imports() {
			if oneOf(firstName(imported.Module), o.syntax.libraries) {
				continue
			}
			names["*"] = names["*"] || imported.Wildcard && !f.lang.tests.openTypes
			for _, name := range append([]string{lastName(imported.Module)}, imported.Names...) {
				names[name] = true
			}
		}
		return names
	})
	return o
}

func (o *ownValues) only(test *testCase) bool {
	if test.body == nil || !test.body.is(roleBlock, roleCall) {
		return false
	}
	return o.accountsFor(test.body, sync.OnceValue(func() []string { return localNames(test.body) })) && !o.imported()["*"]
}

func (o *ownValues) accountsFor(code *node, locals func() []string) bool {
	isOwn := true
	code.walk(func(n *node) bool {
		switch {
		case !isOwn:
		case n.isKind("import", "this", "self", "super", "this_expression", "import_statement", "import_from_statement", "subshell", "global_statement") || n.is(roleMarkup):
			isOwn = isAssertionOnSelf(n)
		case n.is(roleName):
			isOwn = o.isOwnName(n, locals)
		}
		return isOwn
	})
	return isOwn
}

func (o *ownValues) isOwnName(n *node, locals func() []string) bool {
	name := n.text
	isMember := n.index > 0 && (n.parent.is(roleMember) || n.parent.is(roleCall) && oneOf(n.field, "name method")) || n.parent.isKind("navigation_suffix")
	switch {
	case isMember && oneOf(name, o.syntax.loaders):
		return false
	case oneOf(name, "self $this"):
		return isAssertionOnSelf(n)
	case isMember && firstName(n.parent.text) == "expect" && n.parent.up().is(roleCall) && !isPlainCheck(name):
		return oneOf(name, o.syntax.standard) // a matcher that the project adds is its code
	case isMember && !o.syntax.openTypes, !isMember && isLabel(n) && n.parent.is(roleCollection) && n.field != "type" && !isCapitalised(name):
		return true
	case !isMember && slices.Contains(locals(), name) && !isInOwnValue(n):
		return true
	case oneOf(name, o.syntax.standard), hasPrefix(strings.ToLower(name), "assert", "xctassert") && isPlainCheck(name), isMember && isPlainCheck(name):
		return !o.imported()[name] && o.file.countNamed(name) == 0
	}
	helpers := o.file.members("", name)
	return !isMember && len(helpers) == 1 && o.isOwnHelper(helpers[0])
}

// isInOwnValue reports whether a name is used to give its namesake a value, as in "let total = total()".
func isInOwnValue(n *node) bool {
	return n.ancestor(func(a *node) bool {
		if !a.is(roleLocal) {
			return false
		}
		name, value := binding(a)
		return name != n && name.source() == n.text && !value.is(roleLambda)
	}) != nil
}

// isAssertionOnSelf reports whether the test's own object serves only to call a basic assertion.
func isAssertionOnSelf(n *node) bool {
	name := n.sibling(1).source()
	return n.index == 0 && strings.HasPrefix(name, "assert") &&
		(isPlainCheck(name) || oneOf(name, "assertIn assertNotIn assertGreater assertLess assertNotEqual assertAlmostEqual assertCount"))
}

func (o *ownValues) isOwnHelper(d *Definition) bool {
	if _, known := o.helpers[d]; !known && o.depth < maxHelperDepth {
		o.helpers[d] = false // ends recursion
		// Other code may fill a variable, or a collection, before the test reads it.
		isFixed := d.Kind == Function && len(d.decorators()) == 0 && d.body != nil ||
			d.Kind == Value && d.Name == strings.ToUpper(d.Name) && isLiteral(d.node.last()) && !isBlank(d.node.last())
		o.depth++
		o.helpers[d] = isFixed && d.servesTests() && o.accountsFor(d.node, sync.OnceValue(func() []string { return append(localNames(d.node), d.Name) }))
		o.depth--
	}
	return o.helpers[d]
}

const maxLocals = 200

// localNames lists the variables, parameters and functions that code declares.
func localNames(code *node) []string {
	var names []string
	code.walk(func(n *node) bool {
		var target *node
		switch {
		case n.is(roleParameters) || n.field == "parameter" || n.isKind("lambda_parameters", "closure_parameters"):
			target = n
		case n.is(roleFunction):
			target = n.child("name")
		case n.is(roleLocal) && !n.kid(0).is(roleLocal):
			target = cmp.Or(n.child("name", "left", "pattern"), n.withRole(roleName))
		case n.is(roleLoop) || n.isKind("for_in_clause", "range_clause"):
			target = n.child("left", "pattern", "name")
		}
		names = append(names, boundNames(target)...)
		return len(names) < maxLocals
	})
	return names
}
