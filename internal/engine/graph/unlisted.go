package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
)

// mayServeUnlisted reports whether a path that no router lists may be served all the same:
// from a file, by a library that is given the path, or by a route for all that lies below a prefix.
func (g *Graph) mayServeUnlisted(method, name string, wanted, literals []string) bool {
	if path.Ext(name) != "" && len(g.All().WithStem(change.Stem(name))) > 0 || g.configuresPath(name) {
		return true
	}
	for _, segment := range literals[:len(literals)-1] {
		files, _ := g.routers(g.Tree(), segment)
		for _, file := range files {
			if slices.ContainsFunc(file.Syntax().Routes(), func(route syntax.Route) bool {
				return allows(route, method) && g.takesAllBelow(file, route, wanted)
			}) {
				return true
			}
		}
	}
	return false
}

func (g *Graph) configuresPath(name string) bool {
	entries := slices.DeleteFunc(g.Touched().Naming(LastSegment(name)), func(entry git.Entry) bool {
		return !IsProduct(entry.Path) || filekind.Of(entry.Path) != filekind.Data && syntax.LanguageName(entry.Path) == ""
	})
	return slices.ContainsFunc(g.Open(entries[:min(len(entries), maxOpened)]), func(file *change.File) bool {
		return slices.ContainsFunc(file.AddedLines(), func(line int) bool {
			return strings.Contains(file.Lines()[line-1], name) && len(file.Syntax().Routes()) == 0 && file.Syntax().MayConfigurePath(line, name)
		})
	})
}

// takesAllBelow reports whether a catch-all, or a library's router, stands at a prefix of the wanted path.
// One at the root is a fallback, and serves nothing that a task would promise.
func (g *Graph) takesAllBelow(file *change.File, route syntax.Route, wanted []string) bool {
	prefix, last := route.Path, path.Base(route.Path)
	switch {
	case route.Mount && (g.isLibrary(file, route.Handler) || route.Called && g.isDefinedNowhere(route.Handler)):
	case !route.Mount && (syntax.IsCatchAll(last) || route.Computed && route.Method == "" && lastLiteral(segments(last)) == ""):
		prefix = path.Dir(prefix)
	default:
		return false
	}
	own, rest := slices.DeleteFunc(segments(prefix), isVersionOrAPI), slices.DeleteFunc(slices.Clone(wanted), isVersionOrAPI)
	return lastLiteral(own) != "" && len(own) < len(rest) && slices.Equal(own, rest[:len(own)])
}

// isLibrary reports whether what a file mounts is not the project's: it is imported from outside, or is a module in no folder.
func (g *Graph) isLibrary(file *change.File, mounted string) bool {
	first, _, isDotted := strings.Cut(mounted, ".")
	for _, imported := range g.Imports(file) {
		if slices.Contains(imported.Names, first) || LastPart(imported.Module) == first {
			return imported.Origin == syntax.Outside
		}
	}
	return mounted == "" || isDotted && first != "" && !file.Syntax().MayDefine(first) && len(g.All().FoldersNamed(first)) == 0
}

// isDefinedNowhere reports whether no product file defines a name.
func (g *Graph) isDefinedNowhere(name string) bool {
	entries := slices.DeleteFunc(g.Tree().Naming(name), func(entry git.Entry) bool { return !IsProduct(entry.Path) })
	return len(entries) <= maxOpened && !slices.ContainsFunc(g.Open(entries), func(file *change.File) bool { return len(file.Syntax().Find(name)) > 0 })
}

// isInherited reports whether a type that is called or annotated after a resource gets its routes from a supertype or from a framework.
func (g *Graph) isInherited(method string, wanted []string) bool {
	for _, file := range g.changedProduct() {
		at := slices.IndexFunc(wanted, func(segment string) bool {
			return segment != parameter && !isVersionOrAPI(segment) && (holdsStem(change.Stem(file.Path), segment) || prefixesType(file, segment))
		})
		if at < 0 {
			continue
		}
		below := wanted[at+1:]
		for _, d := range file.Syntax().Definitions() {
			if d.Kind == syntax.Type && (d.IsGivenRoutes() && lastLiteral(below) == "" || g.inherits(d, method, below, maxAncestors)) {
				return true
			}
		}
	}
	return false
}

const maxAncestors = 3

// inherits reports whether one of a type's ancestors has the route, or is a library's that may have it.
func (g *Graph) inherits(d *syntax.Definition, method string, below []string, levels int) bool {
	return levels > 0 && slices.ContainsFunc(d.Supertypes(), func(name string) bool {
		if g.handsDown(name, method, below) {
			return true
		}
		parents, _ := g.Definitions(g.Tree(), name, IsProduct)
		if len(parents) == 0 {
			return syntax.MayBringRoutes(name) && lastLiteral(below) == ""
		}
		at := slices.IndexFunc(parents, func(parent Place) bool { return parent.Definition.Kind == syntax.Type })
		return at >= 0 && g.inherits(parents[at].Definition, method, below, levels-1)
	})
}

// prefixesType reports whether the annotations of one of a file's types spell a segment.
func prefixesType(file *change.File, segment string) bool {
	spells := func(text string) bool { return strings.Contains(words.Fold(text), "/"+segment) }
	return spells(file.Text()) && slices.ContainsFunc(file.Syntax().Definitions(), func(d *syntax.Definition) bool {
		return d.Kind == syntax.Type && slices.ContainsFunc(file.Lines()[d.Span.Start-1:d.Line], spells)
	})
}

// handsDown reports whether a type has a route that adds just those segments to the prefix of its subtypes.
func (g *Graph) handsDown(supertype, method string, below []string) bool {
	files, _ := g.routers(g.Tree(), words.Fold(supertype))
	return slices.ContainsFunc(files, func(file *change.File) bool {
		return slices.ContainsFunc(file.Syntax().Find(supertype), func(d *syntax.Definition) bool {
			return slices.ContainsFunc(file.Syntax().Routes(), func(route syntax.Route) bool {
				// A prefix may stand for the name of whichever type has it.
				own := slices.DeleteFunc(segments(route.Path), func(segment string) bool {
					return isVersionOrAPI(segment) || segment != parameter && strings.HasPrefix(words.Fold(supertype), segment)
				})
				return d.Span.Contains(route.Span.Start) && allows(route, method) && slices.Equal(own, below)
			})
		})
	})
}

// changedProduct opens the code and settings that the change adds or edits, without tests and examples.
func (g *Graph) changedProduct() []*change.File {
	entries := slices.DeleteFunc(slices.Clone(g.Touched().Files), func(entry git.Entry) bool { return !IsProduct(entry.Path) })
	return g.Open(entries[:min(len(entries), maxOpened)])
}
