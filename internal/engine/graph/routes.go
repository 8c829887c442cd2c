package graph

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
)

// Registration is what became of the search for a route.
type Registration uint8

// The outcomes, from the least to the most that can be said against the route.
const (
	Registered Registration = iota
	// Unlisted means that no router lists it, and that a library, a contract, a supertype, a file or a catch-all is likely to serve it.
	Unlisted
	// MaybeRegistered means that no router is understood, or that one may build the path.
	MaybeRegistered
	// OtherMethod means that the path is registered, though not for that method.
	OtherMethod
	// OtherPath means that a route ends as this one does, and begins otherwise.
	OtherPath
	// InDoubt means that no router lists it, and that the change does something else that could serve, call or declare it.
	InDoubt
	// LacksMethod means that the path is registered, and that no route near it has a method that could do the job.
	LacksMethod
	// Unregistered means that the project's routers are understood, and that none holds the route's last word.
	Unregistered
)

// IsNowhere reports whether no router holds so much as the route's last word.
func (r Registration) IsNowhere() bool { return r == InDoubt || r == Unregistered }

// Route looks for where a route is registered. An empty method is any.
func (g *Graph) Route(method, name string) (Registration, Place, syntax.Route) {
	wanted := segments(name)
	literals := literalsOf(wanted)
	if len(literals) == 0 {
		return MaybeRegistered, Place{}, syntax.Route{}
	}
	outcome, place, found := g.routeIn(g.Touched(), method, wanted, literals)
	if outcome != Registered {
		outcome, place, found = g.routeIn(g.Tree(), method, wanted, literals)
	}
	switch {
	case outcome == Registered:
	case g.mayServeUnlisted(method, name, wanted, literals):
		outcome = Unlisted
	case outcome == MaybeRegistered || !g.routed():
		outcome = MaybeRegistered
	case g.isInherited(method, wanted) || g.isServedByContract(method, name):
		outcome = Unlisted
	}
	return outcome, place, found
}

func (g *Graph) routeIn(index *Index, method string, wanted, literals []string) (best Registration, place Place, found syntax.Route) {
	last := literals[len(literals)-1]
	files, isAll := g.routers(index, last)
	if best = Unregistered; !isAll {
		best = MaybeRegistered
	}
	hasStandIn := false
	for _, file := range files {
		var followed []syntax.Span
		weigh := func(in *change.File, route syntax.Route) {
			outcome := g.compare(in, route, method, wanted)
			if outcome < best {
				best, place, found = outcome, Place{File: in, Span: route.Span}, route
			}
			hasStandIn = hasStandIn || (outcome != Unregistered || holdsStem(in.Path, last)) && mayDoJobOf(route, method)
		}
		for _, route := range file.Syntax().Routes() {
			router, routes := g.mountedBy(file, route, last)
			if len(routes) == 0 {
				weigh(file, route)
				continue
			}
			followed = append(followed, route.Span)
			for _, inner := range routes {
				weigh(router, inner)
			}
		}
		// A table of routes, or a router that is not known here, may spell it.
		if best == Unregistered && len(file.Syntax().Routes()) > 0 && spellsSegment(file, last, followed) {
			best, place = MaybeRegistered, Place{File: file}
		}
	}
	if best == OtherMethod && !hasStandIn {
		best = LacksMethod
	}
	return best, place, found
}

// allows reports whether a route answers a method. An empty method is any.
func allows(route syntax.Route, method string) bool {
	return method == "" || route.Method == "" || route.Method == method
}

// mayDoJobOf allows for the methods that plans and code swap: POST for any but DELETE, and PUT for PATCH.
func mayDoJobOf(route syntax.Route, method string) bool {
	either := []string{route.Method, method}
	return route.Method == "" || strings.Contains(strings.ToUpper(route.Method+route.Path), method) ||
		!slices.Contains(either, "DELETE") && (slices.Contains(either, "POST") || !slices.Contains(either, "GET"))
}

// spellsSegment leaves out comments, and the lines that are accounted for.
func spellsSegment(file *change.File, segment string, known []syntax.Span) bool {
	for i, line := range file.Lines() {
		if slices.ContainsFunc(known, func(span syntax.Span) bool { return span.Contains(i + 1) }) {
			continue
		}
		if strings.Contains(words.Fold(line), "/"+segment) && strings.Contains(words.Fold(file.Syntax().CodeOnLine(i+1)), "/"+segment) {
			return true
		}
	}
	return false
}

// routers lists the files that may register a route with that segment.
func (g *Graph) routers(index *Index, segment string) (files []*change.File, isAll bool) {
	const mostRead = 300
	entries := index.Naming(segment)
	for _, entry := range index.Files {
		if syntax.IsFileRoute(entry.Path) && strings.Contains(words.Fold(entry.Path), segment) || holdsStem(change.Stem(entry.Path), segment) {
			entries = append(entries, entry)
		}
	}
	entries = slices.DeleteFunc(entries, func(entry git.Entry) bool {
		return !IsProduct(entry.Path) || filekind.Of(entry.Path) != filekind.Source
	})
	for _, file := range g.Open(entries[:min(len(entries), mostRead)]) {
		if file.Syntax().MayHoldRoutes() && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files[:min(len(files), maxOpened)], index.IsComplete && len(entries) <= mostRead && len(files) <= maxOpened
}

// holdsStem reports whether a file's name has a segment in it, in the singular or the plural.
func holdsStem(name, segment string) bool {
	return strings.Contains(words.Fold(name), strings.TrimSuffix(strings.TrimSuffix(segment, "ies"), "s"))
}

// compare weighs one registration. The part of the wanted path that it does not
// spell must come from where its file is mounted.
func (g *Graph) compare(file *change.File, route syntax.Route, method string, wanted []string) Registration {
	own := segments(route.Path)
	for len(own) > 0 && isVersionOrAPI(own[0]) {
		own = own[1:]
	}
	rest := len(wanted) - len(own)
	switch {
	case route.Mount:
		return g.compareMount(route, own, wanted)
	case rest < 0 && slices.Equal(own[-rest:], wanted):
		rest = 0 // the task left out a prefix
	case rest >= 0 && fillsParameters(own, wanted[rest:]) && allows(route, method) && (lastLiteral(own) == lastLiteral(wanted) || tellsApart(file, route, lastLiteral(wanted))):
		return MaybeRegistered
	case rest < 0 || !slices.Equal(own, wanted[rest:]):
		if slices.ContainsFunc(own, func(segment string) bool {
			return segment != parameter && strings.TrimSuffix(segment, "s") == strings.TrimSuffix(lastLiteral(wanted), "s")
		}) {
			return OtherPath
		} else if route.Computed {
			return MaybeRegistered
		}
		return Unregistered
	}
	prefix := literalsOf(wanted[:rest])
	switch {
	case len(prefix) > 0 && lastLiteral(own) == "" && !holdsStem(file.Path, prefix[len(prefix)-1]):
		return Unregistered
	case !allows(route, method):
		return OtherMethod
	}
	return Registered
}

// fillsParameters reports whether the wanted path gives a value for a parameter of a route: /auth/github/callback.
func fillsParameters(own, wanted []string) bool {
	return !slices.Equal(own, wanted) && own[0] != parameter &&
		slices.EqualFunc(own, wanted, func(a, b string) bool { return a == b || a == parameter })
}

// tellsApart reports whether a route's own code names a value of its last parameter, such as :format. An id has no such values.
func tellsApart(file *change.File, route syntax.Route, value string) bool {
	if slices.ContainsFunc(words.Split(path.Base(route.Path)), func(word string) bool { return words.Holds("id uuid pk slug", word) }) {
		return false
	}
	for line := route.Span.Start; line <= route.Span.End; line++ {
		if words.Holds(words.Fold(file.Syntax().CodeOnLine(line)), value) {
			return true
		}
	}
	return false
}

// compareMount allows for a router that is mounted at the wanted path's end, in a file that is called otherwise.
func (*Graph) compareMount(route syntax.Route, own, wanted []string) Registration {
	if route.Computed || lastLiteral(own) == lastLiteral(wanted) {
		return MaybeRegistered
	}
	return Unregistered
}

const parameter = ":"

// segments cuts a path at its slashes, and writes each parameter the same way.
func segments(name string) []string {
	var parts []string
	for part := range strings.SplitSeq(strings.Trim(name, "^$"), "/") {
		switch _, err := strconv.Atoi(part); {
		case part == "":
		case strings.ContainsAny(part, "{<:[$*(") || err == nil:
			parts = append(parts, parameter)
		default:
			parts = append(parts, words.Fold(strings.TrimSuffix(part, path.Ext(part))))
		}
	}
	return parts
}

// literalsOf keeps the segments that tell one route from another.
func literalsOf(parts []string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(segment string) bool { return segment == parameter || isVersionOrAPI(segment) })
}

func lastLiteral(parts []string) string {
	for _, part := range slices.Backward(parts) {
		if part != parameter {
			return part
		}
	}
	return ""
}

// LastSegment is the last part of a route's path that is no parameter, as it is written.
func LastSegment(name string) string {
	for _, part := range slices.Backward(strings.Split(name, "/")) {
		if lastLiteral(segments(part)) != "" {
			return part
		}
	}
	return ""
}

// isVersionOrAPI spots the prefixes that settings and proxies add.
func isVersionOrAPI(segment string) bool {
	return segment == "api" || len(segment) > 1 && segment[0] == 'v' && unicode.IsDigit(rune(segment[1]))
}

// findAnyRoute reports whether the project serves routes in a way that is understood.
func (g *Graph) findAnyRoute() bool {
	const mostRead = 400
	entries := slices.DeleteFunc(slices.Clone(g.Tree().Files), func(entry git.Entry) bool { return !syntax.IsFileRoute(entry.Path) })
	for _, name := range syntax.RouterNames() {
		entries = append(entries, g.Tree().Naming(name)...)
	}
	entries = slices.DeleteFunc(entries, func(entry git.Entry) bool { return !IsProduct(entry.Path) })
	return slices.ContainsFunc(entries[:min(len(entries), mostRead)], func(entry git.Entry) bool {
		return slices.ContainsFunc(g.File(entry).Syntax().Routes(), func(route syntax.Route) bool { return route.Method != "" })
	})
}
