package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
)

// Reconsider weighs what else the change does for a route that no router lists. It gives Unlisted where that is
// likely to serve, call or declare the route, InDoubt where it could, and Unregistered where it is plain that nothing does.
// The words in said may name a library.
func (g *Graph) Reconsider(method, name string, said []string) Registration {
	handlers := g.handlersFor(name)
	byLibrary := g.weighLibraries(name, said)
	if len(handlers) > 0 { // a library would have brought its own
		byLibrary = max(byLibrary, InDoubt)
	}
	outcome := min(byLibrary, g.weighSpellings(method, name))
	switch {
	case outcome == Unregistered || !slices.ContainsFunc(handlers, g.isUnnamed):
		return outcome
	case outcome == Unlisted:
		return InDoubt
	}
	return Unregistered // a handler that nothing names says more than a doubt
}

// weighSpellings looks at where the change spells the path, in its code or as the place of a file.
func (g *Graph) weighSpellings(method, name string) Registration {
	outcome := Unregistered
	if g.ChangesCode() && len(g.contractEntries(name)) > 0 {
		outcome = InDoubt
	}
	for _, file := range g.changedProduct() {
		if g.isPartOfPlan(file.Path) {
			continue
		}
		isSpelled := false
		for _, line := range file.AddedLines() {
			if !strings.Contains(file.Lines()[line-1], "/"+LastSegment(name)) || file.Syntax().OnlyImports(line) {
				continue
			}
			before, host, found := cutAtPath(file.Syntax().CodeOnLine(line), name)
			if found && filekind.Of(file.Path) == filekind.Source && (isForeign(host) || file.Syntax().DeclaresRoute(line, before, method)) {
				return Unlisted
			}
			isSpelled = isSpelled || found
		}
		if isSpelled {
			outcome = InDoubt
		} else if g.isServedByPlace(file, name) {
			return Unlisted
		}
	}
	return outcome
}

// isForeign tells another service's host from the project's own on a developer's machine.
func isForeign(host string) bool {
	return strings.Contains(host, ".") && strings.Trim(host, "0123456789.") != ""
}

// isServedByPlace reports whether a file lies at the route's path, and is a program of its own, as hosted functions are.
func (g *Graph) isServedByPlace(file *change.File, name string) bool {
	place := strings.TrimSuffix(file.Path, path.Ext(file.Path))
	if syntax.IsFolderEntry(file.Path) {
		place = path.Dir(file.Path)
	}
	wanted, own := literalsOf(segments(name)), literalsOf(segments(place))
	if !file.IsNew() || len(wanted) < 2 || len(own) < len(wanted) || !slices.Equal(own[len(own)-len(wanted):], wanted) ||
		filekind.Of(file.Path) != filekind.Source || !syntax.NeedsImport(file.Path) || syntax.IsFileRoute(file.Path) || len(file.Syntax().Routes()) > 0 {
		return false
	}
	return !slices.ContainsFunc(g.changedProduct(), func(other *change.File) bool {
		return slices.ContainsFunc(g.Imports(other), func(imported Import) bool { return slices.Contains(imported.Paths, file.Path) })
	})
}
