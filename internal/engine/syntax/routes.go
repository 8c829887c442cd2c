package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/words"
)

// Route is one registration with a router.
type Route struct {
	Method string // in upper case; "" for any, or for a mount
	// Path has every prefix that this file gives it, a leading slash and no trailing one.
	// Parameters are as written, and a computed part stands as {name}.
	Path     string
	Span     Span
	Handler  string // "" if it is written inline; for a mount, what is mounted
	Mount    bool   // it mounts another router or module under Path
	Called   bool   // what it mounts comes from a call of Handler
	Computed bool   // part of the path is neither a literal nor a constant of the file
}

// routeSyntax describes how a language's frameworks register routes.
type routeSyntax struct {
	// signs are separated by spaces. A file with routes holds one, and each starts with a whole name.
	signs string
	// call reads a node that may register something, before the nodes inside it are read.
	call func(r *routeReader, n *node)
	// router gives the router that a call makes or derives, or nil.
	router func(r *routeReader, c call) *router
	// definition reads the routes that decorators give.
	definition func(r *routeReader, d *Definition)
	// filePath is the route that a file has by its place, or "".
	filePath func(file string) string
	// file reads the routes that the file has as a whole.
	file func(r *routeReader)
}

// MayHoldRoutes reports, without a parse, whether the file is worth asking for its routes.
func (f *File) MayHoldRoutes() bool { return f.mayHoldRoutes() }

func (f *File) hasSignOfRoutes() bool {
	if f.lang == nil || f.lang.routes == nil {
		return isPlayRoutes(f.path)
	}
	return containsAny(f.src, strings.Fields(f.lang.routes.signs)...) || IsFileRoute(f.path)
}

// RouterNames lists identifiers of which a file with routes holds at least one, unless it is a route by its place.
func RouterNames() []string {
	var names []string
	for _, lang := range languages {
		if lang.routes != nil {
			for sign := range strings.FieldsSeq(lang.routes.signs) {
				names = append(names, firstName(sign))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// IsFileRoute reports whether a framework may serve the file because of where it lies.
func IsFileRoute(file string) bool {
	lang := languageOf(file, "")
	return lang != nil && lang.routes != nil && lang.routes.filePath != nil && !IsTestPath(file) && lang.routes.filePath(file) != ""
}

// Routes lists what the file registers, in the order of its lines. Requests that it sends are no routes.
func (f *File) Routes() []Route { return f.routes() }

func (f *File) findRoutes() []Route {
	if f.Obstacle() != "" || !f.MayHoldRoutes() {
		return nil
	}
	if f.lang == nil {
		return playRoutes(f.src)
	}
	r := newRouteReader(f)
	for _, s := range f.sections() {
		r.read(s.root())
	}
	if r.syntax.definition != nil {
		for _, d := range f.Definitions() {
			r.syntax.definition(r, d)
		}
	}
	if r.syntax.file != nil {
		r.syntax.file(r)
	}
	var routes []Route
	for _, found := range r.found {
		for _, prefix := range found.router.prefixes() {
			route, whole := found.Route, prefix.join(found.path)
			route.Path, route.Computed = "/"+whole.text, whole.computed
			if whole.text != "" || !route.Mount {
				routes = append(routes, route)
			}
		}
	}
	slices.SortStableFunc(routes, func(a, b Route) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return routes
}

// routePath is a path or a part of one.
type routePath struct {
	text     string
	computed bool
}

const maxPathBytes = 500

func fixedPath(text string) routePath { return routePath{text: text} }

func unknownPath(name string) routePath { return routePath{"{" + name + "}", true} }

func (p routePath) plus(more routePath) routePath {
	if len(p.text)+len(more.text) > maxPathBytes {
		return unknownPath("path")
	}
	return routePath{p.text + more.text, p.computed || more.computed}
}

// join puts one slash between the parts and none around them.
func (p routePath) join(more routePath) routePath {
	p.text, more.text = strings.Trim(p.text, "/"), strings.Trim(more.text, "/")
	if p.text != "" && more.text != "" {
		p.text += "/"
	}
	return p.plus(more)
}

// isRooted tells a path from the key of a map or a cache.
func (p routePath) isRooted() bool { return p.text == "" || hasPrefix(p.text, "/", "*") }

// pathOf evaluates literals, their sums and the constants of the file.
func (r *routeReader) pathOf(n *node) routePath {
	steps := maxPathSteps
	return r.evaluate(n, &steps)
}

const maxPathSteps = 40

func (r *routeReader) evaluate(n *node, steps *int) routePath {
	n = n.unwrap()
	switch *steps--; {
	case n == nil:
		return routePath{}
	case *steps < 0:
	case n.isPlainString():
		return routePath{}.plus(fixedPath(n.unquoted()))
	case n.is(roleString):
		return r.interpolate(n, steps)
	case n.is(roleLiteral) && strings.HasPrefix(n.text, ":"):
		return fixedPath(n.text[1:])
	case n.is(roleOperator) && oneOf(n.operator(), "+ . <>"):
		return r.evaluate(n.kids[0], steps).plus(r.evaluate(n.kids[1], steps))
	case n.is(roleName, roleMember):
		if value := r.constant(n); value != nil {
			return r.evaluate(value, steps)
		}
	}
	return unknownPath(cmp.Or(lastName(n.text[max(0, len(n.text)-maxLabelBytes):]), "path"))
}

func (r *routeReader) interpolate(n *node, steps *int) routePath {
	var whole routePath
	from := n.start + strings.IndexAny(n.text, "\"'`") + 1
	for _, kid := range n.kids {
		fixed := r.file.src[min(from, kid.start):kid.start]
		if kid.index > 0 {
			fixed = strings.TrimPrefix(fixed, "}") // some grammars leave the braces outside the node
		}
		whole = whole.plus(fixedPath(strings.TrimRight(fixed, "${"))).plus(r.evaluate(kid, steps))
		from = kid.end
	}
	return whole.plus(fixedPath(strings.TrimPrefix(r.file.src[min(from, n.end-1):n.end-1], "}")))
}

// constant is the value of a name that the file gives one value, or nil.
func (r *routeReader) constant(n *node) *node {
	if value := r.scope.value(n.text); value != nil {
		return value
	}
	name := lastName(n.text)
	if r.file.countNamed(name) != 1 {
		return nil
	}
	d := r.file.named(name)[0]
	if d.Kind != Value || n.is(roleMember) && d.Container != firstName(n.text) && !oneOf(firstName(n.text), "self this static") {
		return nil
	}
	if d.node.isKind("pair", "assignment", "const_element", "const_item", "public_field_definition") {
		return d.node.last()
	}
	if declarator := d.node.findRole(roleLocal); declarator != nil {
		_, value := binding(declarator)
		return value
	}
	return nil
}

// pathsOf also takes a list of paths. No node at all is the empty path.
func (r *routeReader) pathsOf(n *node) []routePath {
	if n = n.unwrap(); !n.is(roleCollection) && !n.isKind("element_value_array_initializer", "collection_literal") || len(n.kids) == 0 {
		return []routePath{r.pathOf(n)}
	}
	var paths []routePath
	for _, kid := range n.kids[:min(len(n.kids), maxPrefixes)] {
		paths = append(paths, r.pathOf(kid))
	}
	return paths
}

const httpVerbs = "GET POST PUT PATCH DELETE HEAD OPTIONS"

// verbOf is the method that a function or decorator is named for, and "" for one that takes any.
func verbOf(name string) (method string, ok bool) {
	if method = strings.ToUpper(name); oneOf(method, httpVerbs) {
		return method, true
	}
	return "", oneOf(method, "ALL ANY")
}

// verbsIn lists the methods that text names, or else the fallback.
func verbsIn(text, fallback string) []string {
	var methods []string
	for word := range words.Each(text) {
		if method, _ := verbOf(word); method != "" && !slices.Contains(methods, method) {
			methods = append(methods, method)
		}
	}
	if methods == nil {
		return []string{fallback}
	}
	return methods
}

// resourceAction is one of the routes that frameworks make for a resource.
type resourceAction struct {
	name, method string
	onMember     bool
	suffix       string
}

// addResource expands a resource, of whose actions only those that keep accepts are there.
func (r *routeReader) addResource(collection, member *router, at *node, actions []resourceAction, keep func(name string) bool) {
	for _, action := range actions {
		on := collection
		if action.onMember {
			on = member
		}
		if keep(action.name) {
			r.add(on, action.method, fixedPath(action.suffix), at, action.name)
		}
	}
}

// onlyAndExcept filters actions by the lists that name them, either of which may be nil.
func onlyAndExcept(only, except *node) func(string) bool {
	return func(name string) bool {
		return (only == nil || words.Holds(only.text, name)) && !words.Holds(except.source(), name)
	}
}

// singular guesses the name of a resource's parameter, whose spelling does not bear on what the route matches.
func singular(name string) string { return strings.TrimSuffix(lastName(name), "s") }

// OnlyMakesRouter reports whether the file hangs its routes on a router of its own, which some app has to take in.
func (f *File) OnlyMakesRouter() bool {
	code := strings.NewReplacer(".app.", ".", "from app", "from ").Replace(f.bare()) // as the name of a package, it is no application
	return containsAny(code, "Router(", "Blueprint(") && !words.Holds(code, "listen", "express()", "FastAPI", "Flask", "app")
}

// IsCatchAll reports whether the last segment of a route takes any number of segments.
func IsCatchAll(segment string) bool {
	return containsAny(segment, "*", "...", ":path}", "<path:", ".+")
}
