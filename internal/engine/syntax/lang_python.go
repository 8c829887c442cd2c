package syntax

import (
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/python"

	"github.com/org/checkpoint-action/internal/engine/words"
)

var langPython = language{
	name:         "Python",
	extensions:   []string{".py", ".pyi", ".pyw"},
	interpreters: []string{"python"},
	grammar:      python.GetLanguage,
	roles: &roleTable{
		roleIgnored:    "string_start string_end line_continuation type_conversion",
		roleLiteral:    "none",
		roleCollection: "list tuple set dictionary expression_list keyword_argument",
		roleOperator:   "unary_operator binary_operator comparison_operator boolean_operator not_operator",
		roleMember:     "attribute",
		roleWrapping:   "await interpolation",
		roleNothing:    "pass_statement ellipsis",
		roleThrow:      "raise_statement",
		roleIf:         "elif_clause",
		roleCase:       "case_clause",
		roleType:       "class_definition",
		rolePrefix:     "decorated_definition",
	},
	split:   splitBefore("def ", "async def ", "class ", "@"),
	refine:  refinePython,
	declare: declarePython,
	idiom:   isPythonIdiom,
	imports: pythonImports,
	test:    isPythonTest,
	lexicon: &lexicon{comments: []delimiters{hashComment}, hashAnywhere: true, triggers: `"'`, special: scanPythonString},
	importSyntax: importsLike("import from __all__",
		`(?:from +[\w.]+ +)?import(?: *\([^()]*\)| (?:[\w.,* ]|\\\r?\n)+)|__all__[^=\n]*=\s*[\[(][^\[\]()]*[\])]`, renamesWithAs),
	markerFiles: "__init__.py __init__.pyi conftest.py",
	folderEntry: "__init__",
	filler:      []string{"pass", "...", "raise NotImplementedError"},
	entryPoint:  isPythonEntryPoint,
	private:     func(d *Definition) bool { return strings.HasPrefix(d.Name, "_") && !strings.HasSuffix(d.Name, "__") },
	supertypes:  func(d *Definition) []string { return typeNames(strings.ReplaceAll(d.heading(), "metaclass=", ""), "[") },
	announces: func(d *Definition) bool {
		return d.file.IsHeader() || d.outer.up().up() == nil && d.isEmptyVariable(d.node.child("right"))
	},
	replaces: replacesInPython,
	headers:  []string{".pyi"},
	passiveDecorators: "dataclass define frozen staticmethod classmethod property cached_property setter abstractmethod overload final " +
		"cache lru_cache wraps contextmanager asynccontextmanager total_ordering runtime_checkable unique deprecated retry atomic",
	resolve:        resolvePython,
	needsImport:    true,
	entryReExports: true,
	tests:          &pythonTests,
	routes:         &pythonRoutes,
	testName: func(base string) bool {
		return base == "conftest" || hasTestAffix(base) && !strings.HasSuffix(strings.ToLower(base), "spec")
	},
	blank:        func(d *Definition) string { return indented(d, "raise NotImplementedError("+removed+")") },
	constructors: []string{"__init__", "__post_init__"},
	bareNew:      true,
}

func refinePython(n *node) {
	switch {
	case n.kind == "expression_statement" && len(n.kids) == 1 && n.kids[0].isPlainString():
		n.role = roleDocstring
	case n.kind == "assignment" && n.kid(0).is(roleName):
		n.role = roleLocal
	case n.kind == "delete_statement" && n.findRole(roleMember) == nil && !strings.Contains(n.text, "["):
		n.role = roleNothing // marks parameters as unused
	case n.kind == "conditional_expression" && len(n.kids) == 3:
		n.kids[0].field, n.kids[1].field = "consequence", "condition"
	}
}

func declarePython(s scope, n *node) bool {
	switch left := n.child("left"); {
	case n.kind == "type_alias_statement":
		s.addType(n.findRole(roleName), n)
	case n.kind != "assignment":
		return false
	case left.is(roleMember) && left.kid(0).source() == "self":
		s.addInstanceField(left.last(), n)
	case left.isKind("pattern_list", "tuple_pattern"):
		for _, name := range left.kids {
			s.addValue(name, n)
		}
	case left.is(roleName):
		s.addValue(left, n)
		s.visit(n.child("right"))
	}
	return true
}

// isPythonIdiom covers protocols, operators that decline, and fallbacks defined under a condition such as "except ImportError".
func isPythonIdiom(d *Definition) bool {
	if d.owner != nil && slices.ContainsFunc(d.owner.headerNames(), func(name string) bool { return name == "Protocol" || name == "Interface" }) {
		return true
	}
	declinesOperand := strings.HasPrefix(d.Name, "__") && words.Holds(d.body.text, "NotImplemented")
	return declinesOperand || isConditionalPython(d)
}

func isConditionalPython(d *Definition) bool {
	return d.node.ancestor(func(n *node) bool { return n.is(roleIf) || n.isKind("except_clause") }) != nil
}

func pythonImports(n *node) []Import {
	if !n.isKind("import_statement", "import_from_statement") {
		return nil
	}
	var names []string
	var modules []Import
	for _, kid := range n.kids {
		if kid.field == "name" {
			name, _, _ := strings.Cut(kid.text, " as ")
			names, modules = append(names, name), append(modules, Import{Module: name})
		}
	}
	if module := n.child("module_name"); module != nil {
		return []Import{{Module: module.text, Names: names, Wildcard: n.ofKind("wildcard_import") != nil}}
	}
	return modules
}

func isPythonTest(d *Definition, t *testCase) bool {
	if !strings.HasPrefix(d.Name, "test") || d.nested || d.decoratedWith("fixture", "abstractmethod") || !d.file.inTests {
		return false
	}
	t.documented = d.body.kid(0).is(roleDocstring) && strings.Contains(d.body.kid(0).text, ">>>")
	for _, container := range []string{"", d.Container} {
		for _, mark := range d.file.members(container, "pytestmark") {
			value := mark.node.child("right")
			t.marks = t.and(marksOf(append([]*node{value}, value.children()...)))
		}
		for _, flag := range d.file.members(container, "__test__") {
			t.Hidden = t.Hidden || flag.node.child("right").source() == "False"
		}
	}
	if owner := d.owner; owner != nil && !strings.HasPrefix(owner.Name, "Test") && len(owner.headerNames()) == 0 && !d.file.extends(owner.Name) {
		t.Hidden = true
	}
	// A later definition of the name takes this one's place.
	t.Hidden = t.Hidden || slices.ContainsFunc(d.file.members(d.Container, d.Name), func(other *Definition) bool {
		return other.Line > d.Line && other.holder == d.holder && !isConditionalPython(other)
	})
	return true
}

func scanPythonString(s *scanner, i int) int {
	src := s.src
	q := quote{close: src[i : i+1]}
	if hasPrefix(src[i:], `"""`, "'''") {
		q.close, q.long = src[i:i+3], true
	}
	prefix, from := nameBefore(src, i), i+len(q.close)
	if len(prefix) <= 2 && strings.ContainsAny(prefix, "fF") {
		q.hole = "{"
	} else if start := i - len(prefix); s.depth == 0 && startsLine(src, start) {
		if end := pythonDocstringEnd(s, &q, start, from); end > 0 {
			s.emit(Remark, start, end)
			return end
		}
	}
	return s.quoted(&q, from)
}

// pythonDocstringEnd is the end of a string that is a statement of its own, or 0 for one that is part of an expression.
func pythonDocstringEnd(s *scanner, q *quote, start, from int) int {
	if before := strings.TrimPrefix(s.src[:s.codeEndBefore(start)], byteOrderMark); before != "" {
		if last := before[len(before)-1]; last != ':' && (!q.long || strings.IndexByte(`([{,=+\%`, last) >= 0) {
			return 0
		}
	}
	for i := from; i < len(s.src) && (q.long || s.src[i] != '\n'); i++ {
		if s.src[i] == '\\' {
			i++
		} else if s.src[i] == q.close[0] && strings.HasPrefix(s.src[i:], q.close) {
			end := i + len(q.close)
			rest := strings.TrimLeft(s.src[end:], " \t\r")
			if rest != "" && rest[0] != '\n' && rest[0] != '#' || hasPrefix(strings.TrimLeft(rest, " \t\r\n"), ")", "]", "}", ",") {
				return 0
			}
			return end
		}
	}
	return 0
}

func isPythonEntryPoint(d *Definition) bool {
	if d.isMethod() {
		// The hooks that Django and its REST framework find by a prefix.
		return d.Name == "Meta" || d.Name == "Config" ||
			d.owner != nil && hasPrefix(d.Name, "clean", "validate", "get_") && slices.ContainsFunc(d.owner.Supertypes(), func(name string) bool {
				return hasSuffix(name, "Form", "Serializer", "Model")
			})
	}
	return oneOf(d.Name, "lambda_handler handler create_app urlpatterns application") || strings.HasPrefix(d.Name, "pytest_") ||
		containsAny("/"+d.file.path, "/alembic/", "/management/commands/", "/settings/", "/settings.py") && !strings.HasPrefix(d.Name, "_")
}

// replacesInPython is false for what builds on the earlier definition, as a setter or x = wrap(x) does.
func replacesInPython(d *Definition) bool {
	if d.outer.up().up() != nil || d.Name == "_" || d.outer.doubtful() || len(d.decorators()) > 0 {
		return false
	}
	if d.Kind == Value {
		value := d.node.child("right")
		return value != nil && !words.Holds(value.text, d.Name)
	}
	return !slices.Contains(d.Supertypes(), d.Name)
}

var pythonTests = testSyntax{
	setUp:   "setUp setUpClass setUpTestData asyncSetUp setup setup_method setup_class setup_function setup_module setUpModule",
	mocking: "Mock MagicMock AsyncMock PropertyMock mock mocker patch monkeypatch create_autospec pytest",
	remote: "subprocess os.system Popen pexpect runpy create_subprocess_exec requests httpx urlopen TestClient AsyncClient test_client APIClient " +
		"CliRunner runner.invoke call_command pytester page browser driver webdriver websocket_connect",
	standard: "len sum min max abs round sorted reversed range enumerate zip all any isinstance str int float bool list dict set tuple print " +
		"Mock MagicMock AsyncMock math json re datetime timedelta date Decimal time random uuid ValueError Exception",
	libraries: "unittest mock pytest math json re datetime decimal time random uuid typing",
	inert: "__future__ unittest mock pytest hypothesis math json re datetime decimal time random uuid typing dataclasses enum collections " +
		"itertools functools string asyncio pydantic fastapi flask",
	globals:        "self super print hasattr getattr callable Exception",
	loaders:        "open exec eval __import__ patch usefixtures getfixturevalue importorskip create_subprocess_exec create_subprocess_shell open_connection",
	catchesFailure: catchesAnyOf("Exception BaseException AssertionError"),
}
