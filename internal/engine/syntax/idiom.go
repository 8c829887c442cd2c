package syntax

import (
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/words"
)

// isDeclarationOnly reports whether the function is not meant to have code at all.
func (d *Definition) isDeclarationOnly() bool {
	return d.body == nil || strings.HasSuffix(d.file.path, ".pyi") ||
		d.decoratedWith("abstractmethod", "abstractproperty", "abstractclassmethod", "abstractstaticmethod", "overload") && len(d.body.statements()) <= 1
}

// excuse says why a function may do as little as it does, or is "" when nothing excuses it.
func (d *Definition) excuse(kind BodyKind, o *outline, r remarks) string {
	switch {
	case d.isNamedAsDouble(kind) || d.isInTestDouble():
		return "is a stand-in by design"
	case kind == Confessed || kind == Simulated:
		return ""
	case d.file.lang.idiom != nil && d.file.lang.idiom(d) && r.level != confesses && r.level != marked:
		return "needs no code in " + d.file.lang.name
	case r.level >= marked:
		return ""
	case r.deliberate && (kind != NotImplemented || r.forSubclasses):
		return "does nothing on purpose"
	case kind == NotImplemented:
		return d.excuseRefusal(o.unfinished)
	case r.level > silent || kind == Admitted:
		return ""
	case d.IsConstructor():
		return "is a constructor with nothing to set up"
	case d.isOverridable():
		return "is a default for subtypes to override"
	case d.isHook(kind):
		return "is a hook that may do nothing"
	case d.file.inTests:
		return "is part of a test"
	}
	return ""
}

// excuseRefusal tells "not implemented yet" from "implement this in your subclass" and "never supported here".
func (d *Definition) excuseRefusal(statement *node) string {
	var message prose
	statement.walk(func(n *node) bool {
		if n.is(roleString) {
			message += proseOf(n.unquoted())
		}
		return true
	})
	switch {
	case says(forSubclasses, message):
		return "is for subtypes to implement"
	case says(later, message) || hasMarker(statement.text):
		return ""
	case d.isOverridable():
		return "is for subtypes to implement"
	case says(unsupported, message) || isBareRefusal(statement) && (d.IsConstructor() || says(optionalOperation, nameProse(d.Name))):
		return "refuses an operation that is not supported"
	}
	return ""
}

func (d *Definition) isNamedAsDouble(kind BodyKind) bool {
	// A stand-in that is called "stub" or "fake" still has to stand in.
	name := nameProse(d.Name)
	isNamedSo := says(refusalName, name) || kind != NotImplemented && says(doubleName, name)
	return isNamedSo || says(doubleType, nameProse(d.Container)) || says(doubleFile, nameProse(stem(d.file.path)))
}

// isInTestDouble reports whether d belongs to a type or object that tests use in place of a real one.
func (d *Definition) isInTestDouble() bool {
	return d.file.isInMockFolder() || d.file.inTests && (d.Container != "" || d.nested)
}

func (f *File) isInMockFolder() bool {
	return slices.ContainsFunc(strings.Split(f.path, "/"), func(part string) bool { return oneOf(part, "mocks __mocks__ fakes stubs") })
}

// isOverridable reports whether d is a method of a type that exists to be extended.
func (d *Definition) isOverridable() bool {
	if !d.isMethod() {
		return false
	}
	if words.Holds(d.modifiers(), "virtual", "open") || says(baseName, nameProse(d.Container)) {
		return true
	}
	if d.owner == nil { // declared outside its type
		return false
	}
	return words.Holds(d.owner.modifiers(), "abstract", "interface", "trait", "protocol") ||
		slices.ContainsFunc(d.owner.headerNames(), func(name string) bool { return oneOf(name, "ABC ABCMeta") }) ||
		d.isOverriddenHere() || says(baseDescription, proseOf(d.owner.documentation()))
}

// isOverriddenHere reports whether the file extends d's type and defines d's name again.
func (d *Definition) isOverriddenHere() bool {
	return d.file.extends(d.Container) && d.file.countNamed(d.Name) > 1
}

// isHook reports whether d is there because an interface or a framework asks for it, whether or not there is work to do.
func (d *Definition) isHook(kind BodyKind) bool {
	name := nameProse(d.Name)
	isInlineCallback := d.node.ancestor(func(n *node) bool { return n.is(roleArguments, roleNew) }) != nil
	switch {
	case d.Kind == Handler:
		// A route must answer; a listener may exist only to swallow an event.
		return !strings.Contains(d.Name, "/") && !strings.Contains(d.Name, "export")
	case isInlineCallback && (d.node.up().is(roleCollection) || d.node.ancestor(func(n *node) bool { return n.is(roleNew) }) != nil):
		return true
	case d.decoratedWith("group", "callback", "singledispatch", "singledispatchmethod", "hookspec", "fixture", "setter",
		"Pointcut", "UseGuards", "CacheEvict", "ExceptionHandler", "ResponseStatus", "Deprecated", "deprecated", "Obsolete"):
		return true
	case says(migrationName, name):
		return true
	case strings.HasPrefix(d.Name, "handle") && !d.isMethod():
		// The handler of a component has a job, unless a comment in it explains otherwise.
		return kind == Empty && len(d.file.commentsIn(d.body.extent)) > 0
	case !d.isMethod():
		return d.nested && kind != LogOnly
	case kind == BareConstant && words.Holds(d.modifiers(), "override", "Override") && says(predicateName, name):
		return true
	}
	return says(hookName, name) || says(lifecycleName, name) && !d.takesInput() ||
		strings.HasPrefix(d.Name, "__") && strings.HasSuffix(d.Name, "__") && d.Name != "__call__" ||
		says(listenerName, nameProse(header(d.holder)))
}

// isBareClass reports whether d is a class with nothing at all: no supertype,
// parameter or annotation that would give an empty body a meaning.
func (d *Definition) isBareClass() bool {
	terms := slices.DeleteFunc(identifiers(d.outer.text), func(word string) bool {
		return oneOf(word, "export default public internal final pass end object")
	})
	return slices.Equal(terms, []string{"class", d.Name}) && !d.file.inTests && !strings.HasPrefix(d.Name, "_") &&
		!d.isNamedAsDouble(Empty) && !says(markerName, nameProse(d.Name)) && !d.file.extends(d.Name) && !remarksOn(d).deliberate
}
