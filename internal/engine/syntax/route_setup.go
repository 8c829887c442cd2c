package syntax

import (
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/words"
)

// SetupCalls lists the calls that stand among a file's registrations, or are made on the app, and are not understood.
// Any of them may add routes. Those that make a value, open a block, start the server or log do not count.
func (f *File) SetupCalls() []Call {
	routes := f.Routes()
	if f.lang == nil || f.lang.routes == nil || len(routes) == 0 && !containsAny(f.src, "app.", "app->") {
		return nil
	}
	// A function sets routes up if it holds a registration, and is not just its handler.
	isElsewhere := func(d *Definition) bool {
		return d.Kind != Value && d.Kind != Type && !slices.ContainsFunc(routes, func(route Route) bool { return d.Span.Contains(route.Span.Start) && route.Handler != d.Name })
	}
	return slices.DeleteFunc(f.CallsIn(Span{1, f.lineAt(len(f.src))}), func(c Call) bool {
		code := f.CodeWithoutStrings(c.Line)
		isAmongRoutes := len(routes) > 0 && !slices.ContainsFunc(f.DefinitionsIn(Span{c.Line, c.Line}), isElsewhere)
		return !isAmongRoutes && !hasPrefix(strings.TrimLeft(code, "$"), "app.", "app->") ||
			slices.ContainsFunc(routes, func(route Route) bool { return route.Span.Contains(c.Line) }) || f.OnlyImports(c.Line) || f.OnlyLogs(c.Line) ||
			keepsResult().MatchString(code) || hasSuffix(code, ") {", " do") ||
			slices.ContainsFunc(words.Split(code), func(word string) bool { return oneOf(word, "listen run serve start") })
	})
}

var keepsResult = patternOf(`^[^(]*(?:=|\breturn\b|\bexport\b)`)

// MayOnlyAddRoutes reports whether a setup call can hardly be for anything but routes.
func (f *File) MayOnlyAddRoutes(c Call) bool {
	return isRailsRoutes(f.path) || slices.ContainsFunc(words.Split(c.Name), func(word string) bool { return oneOf(word, "routes endpoints") })
}

// IsGivenRoutes reports whether a type gets routes that it does not list: it is marked as a resource,
// or it is a controller that fills in an interface.
func (d *Definition) IsGivenRoutes() bool {
	return slices.ContainsFunc(d.decorators(), func(decorator *node) bool {
		name := decoratorName(decorator)
		return hasSuffix(name, "Resource", "Crud") || strings.HasSuffix(name, "Controller") &&
			slices.ContainsFunc(d.Members, func(member *Definition) bool {
				return member.decoratedWith("Override") || words.Holds(member.keywords(), "override")
			})
	})
}

// MayBringRoutes reports whether a library's type is a controller, other than the bare one that each framework has.
func MayBringRoutes(supertype string) bool {
	return hasSuffix(supertype, "Controller", "ControllerBase") && !oneOf(supertype, "Controller ControllerBase ApiController AbstractController ApplicationController")
}

var pathKey = patternOf(`(?i)\b(?:path|route|pattern|get|post|put|patch|delete)["']? *(?::|=>?) *$`)

// DeclaresRoute reports whether the path that follows some code on a line is an entry of a table or a contract,
// as in {method: "POST", path: "/hives"}, and not one to request.
func (f *File) DeclaresRoute(line int, before, method string) bool {
	const reach = 2
	near := f.code(f.extentOf(Span{max(1, line-reach), min(line+reach, f.lineAt(len(f.src)))}))
	return pathKey().MatchString(strings.TrimRight(before, "\"'`")) && slices.Contains(verbsIn(near, ""), method) &&
		!words.Holds(near, "fetch", "request", "await")
}
