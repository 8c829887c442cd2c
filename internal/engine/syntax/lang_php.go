package syntax

import (
	"path"
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/php"
	"github.com/tidwall/gjson"

	"github.com/org/checkpoint-action/internal/engine/words"
)

var langPHP = language{
	name:         "PHP",
	extensions:   []string{".php"},
	interpreters: []string{"php"},
	grammar:      php.GetLanguage,
	roles: &roleTable{
		roleIgnored:    "string_value nowdoc_string heredoc_start heredoc_end",
		roleName:       "name variable_name",
		roleLiteral:    "boolean",
		roleString:     "encapsed_string heredoc heredoc_body nowdoc text",
		roleCollection: "array_creation_expression array_element_initializer",
		roleOperator:   "unary_op_expression",
		roleMember:     "class_constant_access_expression",
		roleCall:       "function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression",
		roleLambda:     "anonymous_function_creation_expression anonymous_function",
		rolePrint:      "echo_statement print_intrinsic",
		roleIf:         "else_if_clause",
		roleCase:       "match_conditional_expression",
		roleType:       "trait_declaration",
		roleField:      "const_element property_element enum_case",
		roleDecorator:  "attribute",
	},
	refine:  refinePHP,
	declare: declarePHP,
	imports: phpImports,
	test:    isPHPUnitTest,
	lexicon: &lexicon{
		comments: []delimiters{slashComment, blockComment, hashComment},
		quotes:   []quote{doubleQuote.spanningLines().withDollar(), singleQuote.spanningLines()},
		triggers: "#<?",
		special:  scanPHP,
	},
	importSyntax:      importsLike("use require include", `use [\w\\ ]*\\[\w\\ ]*(?:\{[^{}]*\})?;|(?:require|include)(?:_once)?\b[^;\n]*;`, renamesWithAs),
	filler:            []string{"<?php", "?>"},
	entryPoint:        isPHPEntryPoint,
	passiveDecorators: "Deprecated Pure AllowDynamicProperties ReturnTypeWillChange",
	resolve:           resolvePHP,
	tests: &testSyntax{
		setUp:          "setUp setUpBeforeClass beforeEach",
		mocking:        "Mockery createMock createStub getMockBuilder",
		remote:         "Process shell_exec proc_open artisan createClient CommandTester browse getJson postJson putJson patchJson deleteJson",
		standard:       "expect count strlen in_array",
		libraries:      "PHPUnit",
		catchesFailure: catchesAnyOf("Throwable Exception AssertionFailedError ExpectationFailedException"),
	},
	routes:       &phpRoutes,
	testName:     isTestClassName,
	blank:        blankPHP,
	constructors: []string{"__construct"},
	specs:        true,
}

func refinePHP(n *node) {
	switch {
	case n.kind == "argument" && len(n.kids) > 0:
		n.role, n.last().field = roleWrapping, "value"
	case n.kind == "assignment_expression" && n.kid(0).is(roleName):
		n.role = roleLocal
	}
}

func declarePHP(s scope, n *node) bool {
	for _, parameter := range n.child("parameters").children() {
		if parameter.isKind("property_promotion_parameter") {
			s.addValue(parameter.child("name"), parameter)
		}
	}
	return s.addHandler(n)
}

func phpImports(n *node) []Import {
	switch n.kind {
	case "require_expression", "require_once_expression", "include_expression", "include_once_expression":
		file := n.kid(0).unwrap()
		if file.kid(0).source() == "__DIR__" && file.last().isPlainString() {
			return []Import{{Module: "." + file.last().unquoted(), form: fileImport, Optional: strings.HasPrefix(n.kind, "include")}}
		}
		if file.is(roleString) {
			return importOf(file)
		}
	case "namespace_use_clause":
		imports := importOfMember(n, n.kid(0))
		if hasPrefix(n.up().source(), "use function ", "use const ") && imports != nil {
			imports[0].form = memberImport
		}
		return imports
	case "namespace_use_group_clause":
		name := n.kid(0).source()
		return []Import{{Module: n.up().sibling(-1).source() + `\` + name, Names: []string{lastName(name)}}}
	}
	return nil
}

func isPHPUnitTest(d *Definition, _ *testCase) bool {
	if !d.isMethod() || d.body == nil || !d.file.inTests {
		return false
	}
	return strings.HasPrefix(d.Name, "test") || d.decoratedWith("Test") ||
		slices.ContainsFunc(d.comments(), func(comment extent) bool { return words.Holds(d.file.text(comment), "@test") })
}

func blankPHP(d *Definition) string {
	const failure = `throw new \LogicException(` + removed + ")"
	if !d.hasBraces() {
		return failure
	}
	return guarded(d, failure+";")
}

// scanPHP passes over attributes and the markup between ?> and <?, and reads heredocs.
func scanPHP(s *scanner, i int) int {
	switch rest := s.src[i:]; {
	case strings.HasPrefix(rest, "#["):
		return i + len("#[")
	case strings.HasPrefix(rest, "<<<"):
		return s.heredoc(i, i+len("<<<"), "${")
	case strings.HasPrefix(rest, "?>"), i == 0 && !strings.HasPrefix(rest, "<?"):
		_, code, _ := strings.Cut(rest, "<?")
		return len(s.src) - len(code)
	}
	return i
}

// isPHPEntryPoint covers magic methods, and what Laravel and Symfony find by folder or by name.
func isPHPEntryPoint(d *Definition) bool {
	isFoundByPlace := containsAny("/"+d.file.path, "/Controllers/", "/Controller/", "/Commands/", "/Jobs/", "/Listeners/", "/Policies/", "/Providers/",
		"/Middleware/", "/Observers/", "/Requests/", "/Livewire/", "/Filament/", "/seeders/", "/factories/")
	return strings.HasPrefix(d.Name, "__") || isFoundByPlace && !d.IsPrivate() ||
		d.isMethod() && (oneOf(d.Name, "boot booted casts handle toArray") || strings.HasPrefix(d.Name, "scope") || strings.HasSuffix(d.Name, "Attribute"))
}

func resolvePHP(r resolver, imported Import) (Origin, []string) {
	if imported.form == fileImport {
		file := path.Join(path.Dir(r.from), imported.Module)
		if r.firstFile(file, "") != "" {
			return inside(file)
		}
		return nowhere(file)
	}
	if strings.HasSuffix(imported.Module, ".php") {
		return resolveBeside(r, imported)
	}
	manifest := r.nearest("composer.json")
	if manifest == "" || imported.form == memberImport {
		return Uncertain, nil
	}
	origin, paths := Outside, []string(nil)
	for _, group := range gjson.GetMany(r.Text(manifest), "autoload.psr-4", "autoload-dev.psr-4") {
		group.ForEach(func(namespace, folders gjson.Result) bool {
			rest, ok := strings.CutPrefix(strings.TrimPrefix(imported.Module, `\`), namespace.String())
			for _, folder := range folders.Array() {
				base := path.Join(path.Dir(manifest), folder.String(), strings.ReplaceAll(rest, `\`, "/"))
				switch {
				case !ok || escapes(base) || origin == Inside:
				case r.IsFile(base + ".php"):
					origin, paths = inside(base + ".php")
				// Libraries can share a vendor's namespace, but not that of an application.
				case r.IsFolder(base) || namespace.String() != `App\` && !r.IsFolder(path.Dir(base)) || namespace.String() == "":
					origin, paths = Uncertain, nil
				case origin == Outside:
					origin, paths = nowhere(base + ".php")
				}
			}
			return true
		})
	}
	if origin == Nowhere && (strings.Contains(r.Text(r.from), lastName(imported.Module)+`\`) || strings.Contains(r.Text(manifest), "classmap") && len(r.Named(lastName(imported.Module))) > 0) {
		return Uncertain, nil
	}
	return origin, paths
}
