package syntax

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
)

// definitionIndex holds the definitions of one section.
type definitionIndex struct {
	all      []*Definition
	byName   map[string][]*Definition
	byMember map[member][]*Definition
	detached map[string][]*Definition // members written outside their type, by its name
	extended map[string]bool          // names that a type's header mentions besides its own
}

type member struct{ container, name string }

func (f *File) findDefinitions(s *section) *definitionIndex {
	index := &definitionIndex{
		byName: map[string][]*Definition{}, byMember: map[member][]*Definition{},
		detached: map[string][]*Definition{}, extended: map[string]bool{},
	}
	scope{file: f, index: index}.visitChildren(s.root())
	slices.SortStableFunc(index.all, bySourceOrder)
	return index
}

func bySourceOrder(a, b *Definition) int { return cmp.Compare(a.nameStart, b.nameStart) }

func (x *definitionIndex) add(d *Definition) {
	x.all = append(x.all, d)
	x.byName[d.Name] = append(x.byName[d.Name], d)
	key := member{d.Container, d.Name}
	x.byMember[key] = append(x.byMember[key], d)
	if d.owner != nil {
		d.owner.Members = append(d.owner.Members, d)
	} else if d.isMethod() && d.Kind != Type {
		x.detached[d.Container] = append(x.detached[d.Container], d)
	}
	if d.Kind == Type {
		for _, name := range d.headerNames() {
			x.extended[name] = true
		}
	}
}

// Definitions lists what the file declares in source order, members included.
// Of what is local to a function, only named functions and types are listed.
func (f *File) Definitions() []*Definition { return f.definitions() }

func (f *File) allDefinitions() []*Definition {
	var all []*Definition
	for _, s := range f.sections() {
		all = append(all, s.definitions().all...)
	}
	return completed(all)
}

// DefinitionsIn lists those of [File.Definitions] that overlap a span.
func (f *File) DefinitionsIn(span Span) []*Definition {
	var found []*Definition
	for _, s := range f.sectionsIn(f.extentOf(span)) {
		for _, d := range s.definitions().all {
			if d.Span.Overlaps(span) {
				found = append(found, d)
			}
		}
	}
	return completed(found)
}

// completed gives each type the members that are written outside it, before a caller can see it.
func completed(definitions []*Definition) []*Definition {
	for _, d := range definitions {
		if d.Kind == Type {
			d.membersOnce.Do(d.gatherMembers)
		}
	}
	return definitions
}

func (d *Definition) gatherMembers() {
	completed(d.Members)
	if !slices.Contains(d.file.members(d.Container, d.Name), d) {
		return // it is one of too many namesakes
	}
	d.Members = append(d.Members, d.file.detachedMembers(d.Name)...)
	slices.SortStableFunc(d.Members, bySourceOrder)
}

func (f *File) detachedMembers(container string) []*Definition {
	var found []*Definition
	for s := range f.sectionsWith(container) {
		found = append(found, s.definitions().detached[container]...)
	}
	return found
}

var qualifierSeparators = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("::", ".", "->", ".", "#", ".", `\`, ".", ".prototype.", ".", "(*", "", "(", "", ")", "", "$", "")
})

// Find lists the definitions of a name, which may be qualified by its type,
// namespace or module: "save", "Store.save", "Store::save", "Store#save".
func (f *File) Find(name string) []*Definition {
	if name == "" {
		return nil // to search for it would parse the whole file
	}
	if found := f.named(name); found != nil {
		return completed(f.inForce(found))
	}
	parts := strings.FieldsFunc(qualifierSeparators().Replace(name), func(r rune) bool { return r == '.' })
	if len(parts) == 0 {
		return nil
	}
	name = parts[len(parts)-1]
	found := slices.Concat(f.named(name), f.named("#"+name), f.named("$"+name))
	if len(parts) > 1 {
		qualifier := lastName(parts[len(parts)-2])
		found = slices.DeleteFunc(found, func(d *Definition) bool { return !d.isIn(qualifier) })
	}
	return completed(f.inForce(found))
}

// inForce leaves out of namesakes those that a later one replaces.
func (f *File) inForce(namesakes []*Definition) []*Definition {
	if len(namesakes) < 2 || f.lang.replaces == nil {
		return namesakes
	}
	for _, last := range slices.Backward(namesakes) {
		if last.Container == "" && f.lang.replaces(last) {
			return slices.DeleteFunc(namesakes, func(d *Definition) bool {
				return d.Container == "" && d.nameStart < last.nameStart && !d.decoratedWith("overload")
			})
		}
	}
	return namesakes
}

func (d *Definition) isIn(qualifier string) bool {
	if d.Container != "" {
		return d.Container == qualifier
	}
	folder, file := path.Split(d.file.path)
	return slices.Contains(d.namespaces, qualifier) || qualifier == path.Base(folder) || qualifier == stem(file)
}

func (f *File) named(name string) []*Definition {
	var found []*Definition
	for s := range f.sectionsWith(name) {
		found = append(found, s.definitions().byName[name]...)
	}
	return found
}

func (f *File) countNamed(name string) int {
	count := 0
	for s := range f.sectionsWith(name) {
		count += len(s.definitions().byName[name])
	}
	return count
}

// maxNamesakes bounds the work spent on one name, however often it is overloaded.
const maxNamesakes = 16

// members lists the first definitions of a name in a container, which is "" for the top level.
func (f *File) members(container, name string) []*Definition {
	var found []*Definition
	for s := range f.sectionsWith(name) {
		more := s.definitions().byMember[member{container, name}]
		found = append(found, more[:min(len(more), maxNamesakes-len(found))]...)
	}
	return found
}

// extends reports whether a type of the file has the named one among its supertypes.
func (f *File) extends(name string) bool {
	for s := range f.sectionsWith(name) {
		if s.definitions().extended[name] {
			return true
		}
	}
	return false
}
