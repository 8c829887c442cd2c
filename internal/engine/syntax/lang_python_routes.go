package syntax

import (
	"cmp"
	"strings"
)

var pythonRoutes = routeSyntax{
	signs: ".route( .get( .post( .put( .patch( .delete( .head( .options( .api_route( .websocket( add_url_rule add_api_route add_route add_resource " +
		"add_get add_post add_put add_patch add_delete register_blueprint include_router add_router add_namespace .mount( urlpatterns .register( Route( action(",
	call:       readPythonRoute,
	router:     pythonRouter,
	definition: readViewSetAction,
}

func pythonRouter(r *routeReader, c call) *router {
	if hasSuffix(c.name, "Router", "Blueprint", "Api", "API") || oneOf(c.name, "Flask Quart Sanic Starlette Namespace") {
		return r.newRouter(r.pathOf(c.options().named("prefix url_prefix path")))
	}
	return nil
}

var viewSetActions = []resourceAction{
	{"list", "GET", false, ""}, {"create", "POST", false, ""},
	{"retrieve", "GET", true, ""}, {"update", "PUT", true, ""}, {"partial_update", "PATCH", true, ""}, {"destroy", "DELETE", true, ""},
}

func readPythonRoute(r *routeReader, n *node) {
	c, ok := callOf(n)
	if !ok || len(c.args) == 0 {
		return
	}
	given := c.options()
	first, second := given.at(0, "path rule route router blueprint"), given.at(1, "endpoint view view_func handler app")
	switch {
	case n.parent.is(roleDecorator):
		readPythonDecorator(r, c)
	case oneOf(c.name, "include_router register_blueprint add_namespace"):
		prefix := given.named("prefix url_prefix path")
		if prefix != nil && c.name == "register_blueprint" {
			r.routerOf(first).prefix = routePath{} // Flask replaces the blueprint's own
		}
		r.mount(r.on(c), r.pathOf(prefix), n, first)
	case oneOf(c.name, "mount add_router Mount") && r.pathOf(first).isRooted() && len(c.args) > 1:
		r.mount(r.on(c), r.pathOf(first), n, cmp.Or(second, given.named("routes")))
	case oneOf(c.name, "add_url_rule add_api_route add_route") || oneOf(c.callee, "Route WebSocketRoute") && second != nil && r.pathOf(first).isRooted():
		methods := verbsIn(given.named("methods").source(), "")
		if verb, isVerb := verbOf(first.unquoted()); isVerb {
			methods, first, second = []string{verb}, second, c.arg(2)
		}
		r.addEach(r.on(c), methods, r.pathsOf(first), n, handlerName(cmp.Or(given.named("view_func"), second)))
	case c.name == "add_resource" && second.is(roleString):
		r.add(r.on(c), "", r.pathOf(second), n, handlerName(first))
	case oneOf(c.name, "add_get add_post add_put add_patch add_delete") || c.qualifier() == "web" && second != nil:
		if method, isVerb := verbOf(strings.TrimPrefix(c.name, "add_")); isVerb {
			r.add(r.scope.base, method, r.pathOf(first), n, handlerName(second))
		}
	case oneOf(c.callee, "path re_path url") && second != nil:
		readDjangoPath(r, n, first, second)
	case c.name == "register" && first.is(roleString) && second != nil && (strings.Contains(strings.ToLower(c.qualifier()), "router") || strings.HasSuffix(second.text, "ViewSet")):
		collection := r.on(c).group(r.pathOf(first))
		start := len(r.found)
		r.addResource(collection, collection.group(fixedPath("{pk}")), n, viewSetActions, func(string) bool { return true })
		for i := range r.found[start:] {
			r.found[start+i].Handler = handlerName(second)
		}
		r.mount(r.on(c), r.pathOf(first), n, second) // for the actions that it adds
	}
}

func readPythonDecorator(r *routeReader, c call) {
	method, isVerb := verbOf(c.name)
	if !isVerb && !oneOf(c.name, "route api_route websocket") || oneOf(c.root, "mock unittest mocker respx responses") || c.callee == "patch" {
		return
	}
	decorated := c.node.parent.up()
	handler, methods := decorated.last(), []string{method}
	if c.name == "websocket" || !isVerb && handler.is(roleFunction) {
		methods = verbsIn(c.options().named("methods method").source(), "GET")
	}
	r.addEach(r.on(c), methods, r.pathsOf(c.options().at(0, "path rule")), decorated, nameOf(handler).source())
}

func readDjangoPath(r *routeReader, at, pattern, view *node) {
	path := r.pathOf(pattern)
	path.text = strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(path.text, "^"), "$"), "/?")
	included, isCall := callOf(view)
	switch {
	case isCall && included.name == "include":
		child := included.arg(0)
		if child.isKind("tuple") {
			child = child.kid(0)
		}
		if child.is(roleMember) && child.last().source() == "urls" {
			child = child.kid(0)
		}
		r.mount(r.scope.base, path, at, child)
	case view.is(roleMember) && view.last().source() == "urls":
		r.mount(r.scope.base, path, at, view.kid(0))
	default:
		r.add(r.scope.base, "", path, at, handlerName(view))
	}
}

// readViewSetAction gives the path below the prefix under which some router registers the view set.
func readViewSetAction(r *routeReader, d *Definition) {
	action := d.decorator("action")
	given := annotationOptions(action)
	if given.named("detail") == nil {
		return
	}
	path := fixedPath(d.Name)
	if own := given.named("url_path"); own != nil {
		path = r.pathOf(own)
	}
	if given.named("detail").text == "True" {
		path = fixedPath("{pk}").join(path)
	}
	r.addDecorated(r.named(d.Container), verbsIn(given.named("methods").source(), "GET"), []routePath{path}, d)
}
