package syntax

import (
	"cmp"
	"strings"

	"github.com/smacker/go-tree-sitter/elixir"
)

var langElixir = language{
	name:         "Elixir",
	extensions:   []string{".ex", ".exs"},
	interpreters: []string{"elixir"},
	grammar:      elixir.GetLanguage,
	roles: &roleTable{
		roleIgnored:    "quoted_content sigil_name sigil_modifiers",
		roleName:       "alias",
		roleLiteral:    "atom boolean char keyword quoted_atom",
		roleString:     "charlist sigil",
		roleCollection: "list tuple map map_content keywords",
		roleOperator:   "binary_operator unary_operator",
		roleMember:     "dot",
		roleLambda:     "anonymous_function do_block",
		roleWrapping:   "interpolation",
		roleBlock:      "body",
		roleCase:       "stab_clause",
	},
	lexicon: &lexicon{
		comments:     []delimiters{hashComment},
		hashAnywhere: true,
		quotes:       []quote{tripleQuote.with("#{"), doubleQuote.spanningLines().with("#{"), singleQuote},
		triggers:     "@~?",
		special:      scanElixir,
	},
	importSyntax: importsLike("alias import require", `(?:alias|import|require) [\w.]+(?:\{[^{}]*\})?(?:, \w+: (?:\[[^\[\]]*\]|\w+))?`, `\bas:`),
	tests: &testSyntax{
		setUp:   "setup setup_all",
		mocking: "Mox Mimic expect stub",
		remote:  "System.cmd get post put patch delete live visit",
	},
	routes:            &routeSyntax{signs: ":router Phoenix.Router Plug.Router", call: readPhoenixRoute},
	refine:            refineElixir,
	declare:           declareElixir,
	idiom:             func(d *Definition) bool { return len(d.file.members(d.Container, d.Name)) > 1 }, // one clause of several
	entryPoint:        isElixirEntryPoint,
	private:           func(d *Definition) bool { return hasPrefix(d.node.text, "defp ", "defmacrop ") },
	supertypes:        elixirSupertypes,
	imports:           elixirImports,
	blank:             blankElixir,
	passiveDecorators: "spec",
	specs:             true,
	implicitSelf:      true,
}

func scanElixir(s *scanner, i int) int {
	rest := s.src[i:]
	switch {
	case rest[0] == '?' && len(rest) > 1 && !followsWord(s.src, i): // a character
		return i + 2
	case hasPrefix(rest, "@doc ", "@moduledoc ", "@typedoc "):
		_, value, _ := strings.Cut(rest, " ")
		value = strings.TrimPrefix(strings.TrimPrefix(value, "~S"), "~s")
		from := len(s.src) - len(value)
		end := from
		if strings.HasPrefix(value, `"""`) {
			end = delimiters{`"""`, `"""`}.end(s.src, from)
		} else if strings.HasPrefix(value, `"`) {
			end = stringEnd(s.src, from)
		}
		if end > from {
			s.emit(Remark, i, end)
		}
		return end
	case rest[0] == '~' && len(rest) > 2 && isNameByte(rest[1]) && strings.IndexByte(`"'/|([{<`, rest[2]) >= 0:
		q := quote{close: string(closerOf(rest[2])), long: true, hole: "#{"}
		if strings.HasPrefix(rest[2:], `"""`) {
			q.close = `"""`
		}
		if rest[1] == 'H' { // a template, whose components and calls are code
			return delimiters{rest[:2+len(q.close)], q.close}.end(s.src, i)
		}
		return s.quoted(&q, i+2+len(q.close))
	}
	return i
}

// refineElixir gives roles to what the grammar reads as plain calls and operators.
func refineElixir(n *node) {
	switch n.kind {
	case "do_block":
		n.field = "block"
		n.adopt(blockOf(n, n.kids))
	case "unary_operator":
		switch attribute := firstName(n.text); {
		case n.text[0] != '@':
		case oneOf(attribute, "doc moduledoc typedoc"):
			n.role = roleDocstring
		case oneOf(attribute, "spec impl tag") && n.kid(0).is(roleCall):
			n.role = roleDecorator
		}
	case "binary_operator":
		if n.operator() == "=" && n.kid(0).isKind("identifier") {
			n.role = roleLocal
		}
	case "call":
		switch target := n.child("target").source(); {
		case oneOf(target, "def defp defmacro defmacrop"):
			shapeElixirFunction(n)
		case oneOf(target, "defmodule defprotocol defimpl") && n.ofKind("do_block") != nil:
			name := n.ofKind("arguments").kid(0)
			n.role = roleType
			n.adopt(name.as("name"), n.ofKind("do_block").kid(0))
		case target == "raise":
			n.role = roleThrow
		}
	}
}

func shapeElixirFunction(n *node) {
	given := n.ofKind("arguments")
	head := given.kid(0)
	if head.operator() == "when" {
		head = head.kid(0)
	}
	name, parameters := cmp.Or(head.child("target"), head), head.ofKind("arguments")
	if !name.is(roleName) {
		return
	}
	if parameters != nil {
		parameters.role = roleParameters
	}
	body := cmp.Or(n.ofKind("do_block").kid(0), options(given.ofKind("keywords").children()).named("do"))
	n.role = roleFunction
	n.adopt(name.as("name"), parameters, body.as("body"))
}

func declareElixir(s scope, n *node) bool {
	attribute := n.kid(0).child("target")
	if !n.isKind("unary_operator") || n.text[0] != '@' || !n.is(roleOperator) {
		return false
	}
	if name := n.kid(0).ofKind("arguments").findRole(roleName); oneOf(attribute.source(), "callback type") {
		s.addValue(name, n)
	} else if !oneOf(attribute.source(), "behaviour derive moduletag enforce_keys") {
		s.addValue(attribute, n)
	}
	return true
}

// isElixirEntryPoint covers the callbacks of OTP and Phoenix, which need not be marked.
func isElixirEntryPoint(d *Definition) bool {
	return !d.IsPrivate() && (strings.HasPrefix(d.Name, "handle_") || oneOf(d.Name, "init start start_link child_spec mount render call perform change up down") ||
		hasSuffix(d.Container, "Controller", "JSON", "HTML") || strings.Contains(d.file.path, "mix/tasks/") && (d.Kind == Type || d.Name == "run"))
}

func elixirSupertypes(d *Definition) []string {
	var names []string
	for _, statement := range bodyOf(d.node).children() {
		if hasPrefix(statement.text, "use ", "@behaviour ") {
			names = append(names, lastName(statement.find(func(n *node) bool { return n.isKind("alias") }).source()))
		}
	}
	return names
}

func elixirImports(n *node) []Import {
	c, ok := callOf(n)
	if !ok || !oneOf(c.callee, "alias import use require") || len(c.args) == 0 {
		return nil
	}
	module, group := c.args[0], c.args[0].ofKind("tuple")
	if group == nil {
		return []Import{{Module: module.text, Wildcard: c.callee == "import" && len(c.args) == 1}}
	}
	var imports []Import
	for _, name := range group.kids {
		imports = append(imports, Import{Module: module.kid(0).source() + "." + name.text})
	}
	return imports
}

func blankElixir(d *Definition) string {
	const failure = "raise(" + removed + ")"
	if d.body.text == "" {
		return indented(d, failure+"; ")
	}
	return indented(d, failure)
}

var phoenixActions = []resourceAction{
	{"index", "GET", false, ""}, {"new", "GET", false, "new"}, {"create", "POST", false, ""}, {"show", "GET", true, ""},
	{"edit", "GET", true, "edit"}, {"update", "PATCH", true, ""}, {"update", "PUT", true, ""}, {"delete", "DELETE", true, ""},
}

func readPhoenixRoute(r *routeReader, n *node) {
	c, ok := callOf(n)
	if !ok || !c.isBare() || len(c.args) < 2 {
		return
	}
	on, given := r.scope.base, options(c.node.ofKind("arguments").ofKind("keywords").children())
	first := c.args[0]
	if !first.is(roleString) {
		first = given.named("path")
	}
	path := r.pathOf(first)
	switch method, isVerb := verbOf(strings.Replace(c.name, "live", "get", 1)); {
	case c.name == "scope":
		r.groups[c.lambda()] = on.group(path)
	case first == nil:
	case isVerb:
		handler := c.args[1]
		if c.name != "live" && c.arg(2).is(roleLiteral) {
			handler = c.args[2]
		}
		r.add(on, method, path, n, handlerName(handler))
	case c.name == "forward":
		r.mount(on, path, n, cmp.Or(given.named("to"), c.args[1]))
	case c.name == "resources":
		collection := on.group(path)
		member := collection.group(fixedPath(":id"))
		if given.named("singleton") != nil {
			member = collection
		}
		r.addResource(collection, member, n, phoenixActions, onlyAndExcept(given.named("only"), given.named("except")))
		r.groups[c.lambda()] = collection.group(fixedPath(":" + singular(path.text) + "_id"))
	}
}
