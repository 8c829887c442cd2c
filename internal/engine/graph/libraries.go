package graph

import (
	"slices"
	"strings"
	"unicode"

	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
)

// weighLibraries looks at the libraries that the change brings in or sets up.
func (g *Graph) weighLibraries(name string, said []string) Registration {
	wanted, files := segments(name), g.changedProduct()
	isByHand := slices.ContainsFunc(g.routesBeside(g.Touched(), wanted), func(route Place) bool { return route.File.AddedLines().Has(route.Span.Start) })
	isLikely := func(file *change.File) bool {
		return !isByHand && g.onlyAddsRoutes(file) || g.bringsNamedLibrary(file, name, said)
	}
	if slices.ContainsFunc(files, isLikely) || g.switchesOn(wanted) {
		return Unlisted
	}
	// The routes that come with a library are mostly fixed ones.
	mayBeBrought := !slices.Contains(wanted, parameter) && slices.ContainsFunc(files, g.addsDependency)
	isSetUp := slices.ContainsFunc(files, g.setsLibraryUp)
	switch {
	case isByHand:
	case mayBeBrought && (isSetUp || slices.ContainsFunc(files, isSettings)) && !slices.ContainsFunc(files, writesFunction):
		return Unlisted // the library is all that the change has to show
	case mayBeBrought || isSetUp:
		return InDoubt
	}
	return Unregistered
}

func (g *Graph) addsDependency(file *change.File) bool {
	return filekind.IsManifest(file.Path) && len(g.newLibraries(file)) > 0
}

func isSettings(file *change.File) bool {
	return filekind.Of(file.Path) == filekind.Data && !filekind.IsManifest(file.Path)
}

func isProgram(file *change.File) bool { return !isSettings(file) && !filekind.IsManifest(file.Path) }

// onlyAddsRoutes reports whether an old file gains a call into a library that can have no other purpose.
func (g *Graph) onlyAddsRoutes(file *change.File) bool {
	return isProgram(file) && !file.IsNew() && slices.ContainsFunc(g.newSetupCalls(file), file.Syntax().MayOnlyAddRoutes)
}

// setsLibraryUp reports whether the change calls or imports a library among a file's routes.
func (g *Graph) setsLibraryUp(file *change.File) bool {
	if !isProgram(file) {
		return false
	}
	libraries, hasCalls := g.newLibraries(file), len(g.newSetupCalls(file)) > 0
	if file.IsNew() {
		return hasCalls && len(libraries) != 1 // a lone library is the router itself
	}
	return hasCalls || len(libraries) > 0 && len(file.Syntax().Routes()) > 0
}

// bringsNamedLibrary reports whether a file gains a library, or a call into one, that has a word of the route or of those said.
func (g *Graph) bringsNamedLibrary(file *change.File, route string, said []string) bool {
	libraries, calls := slices.Clip(g.newLibraries(file)), g.newSetupCalls(file)
	if isProgram(file) && file.IsNew() && len(calls) == 0 {
		return sharesWord(libraries, LastSegment(route)) // a new file imports all that it needs, which says little of the task
	}
	for _, c := range calls {
		libraries = append(libraries, c.Qualifier, c.Name)
	}
	return sharesWord(libraries, append(slices.Clip(said), route)...)
}

// findNewLibraries lists the lines that the change adds to a manifest, or the outside modules that it newly imports into a file.
func (g *Graph) findNewLibraries(file *change.File) []string {
	var found []string
	if filekind.IsManifest(file.Path) {
		for _, line := range file.AddedLines() {
			// A line with no new word only changes a version.
			if text := file.Lines()[line-1]; file.IsNew() || slices.ContainsFunc(strings.FieldsFunc(text, isNoLetter), func(word string) bool { return !strings.Contains(file.Before().Text(), word) }) {
				found = append(found, text)
			}
		}
	} else if slices.ContainsFunc(file.AddedLines(), file.Syntax().OnlyImports) {
		for _, imported := range g.Imports(file) {
			if imported.Origin != syntax.Inside && imported.Origin != syntax.Nowhere && file.AddedLines().Has(imported.Line) {
				found = append(found, imported.Module)
			}
		}
	}
	return found
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

// findNewSetupCalls lists the calls into a library that the change adds among a file's routes.
func (g *Graph) findNewSetupCalls(file *change.File) []syntax.Call {
	return slices.DeleteFunc(file.Syntax().SetupCalls(), func(c syntax.Call) bool {
		return !file.AddedLines().Has(c.Line) || !g.isDefinedNowhere(c.Name)
	})
}

// switchesOn reports whether the path begins with the name of a dependency, and a setting that the change adds names its end.
func (g *Graph) switchesOn(wanted []string) bool {
	literals := literalsOf(wanted)
	last := literals[len(literals)-1]
	return slices.ContainsFunc(g.changedProduct(), func(file *change.File) bool {
		return filekind.Of(file.Path) == filekind.Data && slices.ContainsFunc(file.AddedLines(), func(line int) bool { return words.Holds(file.Lines()[line-1], last) })
	}) && slices.ContainsFunc(g.Tree().Naming(literals[0]), func(entry git.Entry) bool { return filekind.IsManifest(entry.Path) })
}

// routesBeside lists the routes that are registered by hand and that begin as the wanted one does.
func (g *Graph) routesBeside(index *Index, wanted []string) []Place {
	first := literalsOf(wanted)[0]
	files, _ := g.routers(index, first)
	var found []Place
	for _, file := range files {
		for _, route := range file.Syntax().Routes() {
			if slices.Contains(segments(route.Path), first) {
				found = append(found, Place{File: file, Span: route.Span})
			}
		}
	}
	return found
}

func writesFunction(file *change.File) bool {
	return slices.ContainsFunc(file.Syntax().Definitions(), func(d *syntax.Definition) bool {
		return (d.Kind == syntax.Function || d.Kind == syntax.Handler) && file.AddedLines().Has(d.Line)
	})
}

// sharesWord leaves out words as short as "api", which any library may have.
func sharesWord(libraries []string, said ...string) bool {
	stems := slices.DeleteFunc(words.Stems(strings.Join(said, " ")), func(stem string) bool { return len(stem) <= len("api") })
	return words.SetOf(stems).Shared(words.SetOf(words.Stems(strings.Join(libraries, " ")))) > 0
}
