package syntax

import (
	"slices"
	"strings"
)

// IsSelfContained reports whether a file of tests can reach nothing but itself: it imports only
// libraries that know no project, and takes nothing from a shared fixture, a global or a server.
func (f *File) IsSelfContained() bool {
	if f.lang == nil || !f.lang.needsImport || f.lang.tests == nil || f.Status() != Parsed || len(f.Tests()) == 0 {
		return false
	}
	syntax := f.lang.tests
	if slices.ContainsFunc(f.Imports(), func(imported Import) bool {
		return !oneOf(imported.Module[:strings.IndexAny(imported.Module+"/", "/.")], syntax.inert) && !f.IsIdle(imported)
	}) {
		return false
	}
	// Requests stay in the file only if it serves them itself.
	if slices.ContainsFunc(f.Tests(), func(t *Test) bool { return t.Remote }) && len(f.Routes()) == 0 {
		return false
	}
	return !f.takesOutsideFixture() && !f.usesOutsideName()
}

// IsIdle reports whether an import brings only types, or names that nothing else in the file uses.
// A test of types, or of the import itself, needs no more.
func (f *File) IsIdle(imported Import) bool {
	if containsAny(f.src, "expectType", "assertType", "@ts-expect-error", " satisfies ") ||
		slices.ContainsFunc(f.Tests(), func(t *Test) bool { return t.Span.Contains(imported.Line) }) {
		return false
	}
	statement := f.CodeOnLine(imported.Line)
	isPlain := len(imported.Required) > 0 && len(imported.Required) == len(imported.Names) && !f.renames(imported)
	return strings.HasPrefix(statement, "import type ") || isPlain && !slices.ContainsFunc(imported.Names, f.Uses)
}

// renames reports whether an import may give something a name of its own.
func (f *File) renames(imported Import) bool {
	return slices.ContainsFunc(imported.Names, func(name string) bool { return containsAny(f.bare(), name+" as ", name+": ") })
}

// takesOutsideFixture reports whether a test or fixture has a parameter that neither the file nor a decorator supplies.
func (f *File) takesOutsideFixture() bool {
	return slices.ContainsFunc(f.Definitions(), func(d *Definition) bool {
		if d.Kind != Function || !strings.HasPrefix(d.Name, "test") && !d.decoratedWith("fixture") {
			return false
		}
		return slices.ContainsFunc(d.parameters(), func(name string) bool {
			return name != "self" && f.countNamed(name) == 0 && !slices.ContainsFunc(d.decorators(), func(n *node) bool {
				return decoratorName(n) == "given" || slices.Contains(identifiers(n.text), name)
			})
		})
	})
}

// usesOutsideName reports whether the file loads code as it runs, or calls on a name that it never introduces.
func (f *File) usesOutsideName() bool {
	syntax := f.lang.tests
	called, introduced, loads := map[string]bool{}, map[string]bool{}, false
	f.walk(func(n *node) bool {
		if c, ok := callOf(n); ok {
			called[c.root] = true
			loads = loads || oneOf(c.name, syntax.loaders) || oneOf(c.callee, "require import") && len(f.lang.imports(n)) == 0
		}
		isUse := n.index == 0 && n.parent.is(roleCall, roleNew) || n.parent.is(roleMember)
		if len(n.kids) == 0 && !isUse {
			introduced[n.text] = true
		}
		return true
	})
	for name := range called {
		loads = loads || name != "" && !introduced[name] && !oneOf(name, syntax.standard) && !oneOf(name, syntax.globals) && !oneOf(name, syntax.setUp)
	}
	return loads
}
