package syntax

import (
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/filekind"
)

// IsEntryPoint reports whether a runtime or a framework may call the definition without any reference to it.
func (d *Definition) IsEntryPoint() bool {
	lang := d.file.lang
	switch {
	case d == d.file.Component():
		return false
	case d.Kind == Handler, d.Kind == Function && oneOf(d.Name, "main Main"), d.isRegistered(), lang.entryPoint != nil && lang.entryPoint(d):
		return true
	case filekind.IsMigration(d.file.path) && !d.IsPrivate():
		return true
	case d.Kind == Type:
		return d.extendsFramework()
	case d.Kind != Function || !d.isMethod():
		return false
	}
	return words.Holds(d.keywords(), "override") || strings.HasPrefix(d.Name, "__") && strings.HasSuffix(d.Name, "__") ||
		d.owner != nil && !d.IsPrivate() && d.owner.extendsFramework()
}

// isRegistered takes every decorator for a registration, except those known only to describe or wrap.
func (d *Definition) isRegistered() bool {
	return slices.ContainsFunc(d.decorators(), func(n *node) bool { return !oneOf(decoratorName(n), d.file.lang.passiveDecorators) })
}

func (d *Definition) extendsFramework() bool {
	return slices.ContainsFunc(d.Supertypes(), func(name string) bool { return says(frameworkBase, nameProse(name)) })
}

// keywords is the code before the name, without comments and the contents of strings.
func (d *Definition) keywords() string {
	return d.file.bare()[min(d.start, d.nameStart):d.nameStart]
}

// IsPrivate reports whether the definition is closed to code outside its file or, in Go and Rust, its package or crate.
func (d *Definition) IsPrivate() bool {
	isPrivate := d.file.lang.private
	return d.Kind != Handler && (d.nested && d.holder == nil && !d.outer.up().is(roleCollection) || words.Holds(d.keywords(), "private", "fileprivate") || isPrivate != nil && isPrivate(d))
}

// IsInterface reports whether the definition is an interface, a trait, a protocol or an abstract class with no real code.
func (d *Definition) IsInterface() bool {
	if d.Kind != Type {
		return false
	}
	if d.node.child("type").isKind("interface_type") || words.Holds(d.keywords(), "interface", "trait", "protocol") {
		return true
	}
	return slices.ContainsFunc(d.Supertypes(), func(name string) bool { return oneOf(name, "ABC ABCMeta Protocol") }) ||
		words.Holds(d.keywords(), "abstract") && !slices.ContainsFunc(d.Members, func(m *Definition) bool { return m.body != nil && !m.IsConstructor() })
}

// Supertypes lists what a type extends or implements, without qualifiers and type arguments.
func (d *Definition) Supertypes() []string {
	d.supertypesOnce.Do(func() {
		if list := d.file.lang.supertypes; d.Kind == Type && list != nil {
			d.supertypes = list(d)
		} else if d.Kind == Type {
			d.supertypes = typeNames(d.heading(), "<([")
		}
		d.supertypes = slices.Clip(d.supertypes[:min(len(d.supertypes), maxSupertypes)])
	})
	return d.supertypes
}

const maxSupertypes = 64

// heading is the code between a type's name and its body.
func (d *Definition) heading() string {
	end := d.node.end
	if body := bodyOf(d.node); body != nil {
		end = body.start
	}
	start := min(d.nameStart+len(d.Name), len(d.file.src))
	return d.file.bare()[start:max(start, min(end, start+maxHeadingBytes))]
}

const maxHeadingBytes = 4000

// typeNames lists the last part of each name in a heading, passing over what stands in the given brackets.
func typeNames(heading, brackets string) []string {
	var names []string
	for i := 0; i < len(heading); i++ {
		if strings.IndexByte(brackets, heading[i]) >= 0 {
			i = bracketEnd(heading, i) - 1
			continue
		}
		end := nameEnd(heading, i)
		name := heading[i:end]
		if heading[i] == '=' || heading[i] == '{' || oneOf(name, "where permits derives") {
			break
		}
		if isCapitalised(strings.TrimLeft(name, "_")) && !hasPrefix(heading[end:], ".", "::", `\`) {
			names = append(names, name)
		}
		i = max(i, end-1)
	}
	return names
}

// IsDouble reports whether the definition, its type or its file is named as a fake, mock, dummy, stub or simulation.
func (d *Definition) IsDouble() bool {
	return slices.ContainsFunc([]string{d.Name, d.Container, stem(d.file.path)}, func(name string) bool { return says(imitationName, nameProse(name)) }) ||
		d.file.isInMockFolder()
}

// DoesNothing judges by structure alone, whatever may excuse it: the function is empty, has a fixed result,
// only logs, only refuses as not implemented, or only waits and returns canned data.
// A type does nothing when it has methods and that is true of them all.
func (d *Definition) DoesNothing() bool {
	if d.Kind == Type {
		methods := slices.DeleteFunc(slices.Clone(d.Members), func(m *Definition) bool { return m.Kind != Function || m.IsConstructor() })
		return len(methods) > 0 && !slices.ContainsFunc(methods, func(m *Definition) bool { return !m.DoesNothing() })
	}
	if d.Kind == Value || d.body == nil || d.outer.doubtful() {
		return false
	}
	o := outlineOf(d)
	if o.works || o.preamble != nil && o.unfinished == nil {
		return false
	}
	return o.result == nil || o.data.isFixed() || len(o.output) > 0 || o.waits || o.result.is(roleCollection) && !o.data.echoes
}

// IsOnlyDeclared reports whether the name is announced or switched off, and the file does not go on to define it.
// What is declared for subtypes or foreign code to implement does not count.
func (d *Definition) IsOnlyDeclared() bool {
	return !slices.ContainsFunc(append(d.file.members(d.Container, d.Name), d), func(namesake *Definition) bool { return !namesake.isAnnouncement() })
}

func (d *Definition) isAnnouncement() bool {
	return !d.outer.doubtful() && d.file.lang.announces != nil && d.file.lang.announces(d)
}

// isEmptyVariable reports whether d is a top-level variable that is given null and never anything else.
// A constant in capitals is a setting, for which null is a fair value.
func (d *Definition) isEmptyVariable(value *node) bool {
	if d.Kind != Value || d.Container != "" || d.Name == strings.ToUpper(d.Name) || !oneOf(value.source(), "None null undefined") {
		return false
	}
	return memo(d.file, countBindings)[d.Name] == 1
}

// bindingCounts holds, for each name, the number of places that may give it a value.
type bindingCounts map[string]int

func countBindings(f *File) bindingCounts {
	counts, code := bindingCounts{}, f.bare()
	for i := 0; i < len(code); i++ {
		if end := nameEnd(code, i); end > i {
			if f.mayDefineAt(extent{i, end}) {
				counts[code[i:end]]++
			}
			i = end
		}
	}
	return counts
}

// IsHeader reports whether the file's job is to declare what others define.
func (f *File) IsHeader() bool {
	return f.lang != nil && hasSuffix(strings.ToLower(f.path), f.lang.headers...)
}

// MakesDouble reports whether a line of a test's code makes a mock.
func MakesDouble(code string) bool {
	return slices.ContainsFunc(words.Split(code), func(word string) bool { return oneOf(word, "mock mocked autospec double") })
}

// OnlySpeaksOf reports whether a line of code exports a definition, extends it or sets a property of it, and so does not use it.
func OnlySpeaksOf(code, name string) bool {
	return strings.HasPrefix(code, name+".") && strings.Contains(code, " = ") || words.Holds(code, "export", "impl") && !strings.Contains(code, "(")
}

// InterfaceWords lists the words of which a file that defines an interface has one.
func InterfaceWords() []string { return []string{"interface", "trait", "protocol", "ABC"} }

// MayHoldDouble reports, without a parse, whether source may define a stand-in type.
func MayHoldDouble(src string) bool {
	return containsAny(src, "Fake", "fake", "Mock", "mock", "Stub", "stub", "Dummy", "dummy", "Noop", "noop", "NoOp", "Null", "Simulat", "Nop", "nop")
}
