package syntax

import (
	"strings"

	"github.com/smacker/go-tree-sitter/csharp"

	"github.com/org/checkpoint-action/internal/engine/words"
)

var langCSharp = language{
	name:       "C#",
	extensions: []string{".cs"},
	grammar:    csharp.GetLanguage,
	roles: &roleTable{
		roleIgnored: "string_literal_content interpolation_start interpolation_brace interpolation_quote raw_string_start raw_string_content " +
			"raw_string_end preproc_region preproc_endregion preproc_pragma",
		roleLiteral:    "default_expression",
		roleString:     "interpolated_string_expression verbatim_string_literal",
		roleCollection: "initializer_expression array_creation_expression implicit_array_creation_expression tuple_expression",
		roleOperator:   "prefix_unary_expression",
		roleCall:       "invocation_expression",
		roleNew:        "implicit_object_creation_expression",
		roleWrapping:   "arrow_expression_clause interpolation postfix_unary_expression",
		roleLocal:      "local_declaration_statement variable_declaration",
		roleCase:       "switch_section switch_expression_arm",
		roleFunction:   "local_function_statement destructor_declaration",
		roleType:       "struct_declaration delegate_declaration",
		roleField:      "property_declaration event_declaration enum_member_declaration",
		roleDecorator:  "attribute",
	},
	downgrade:         downgradeCSharp,
	refine:            refineCSharp,
	declare:           declareCSharp,
	idiom:             isCSharpIdiom,
	imports:           cSharpImports,
	test:              isCSharpTest,
	lexicon:           &lexicon{comments: []delimiters{slashComment, blockComment}, quotes: []quote{singleQuote}, triggers: `"`, special: scanCSharpString},
	importSyntax:      importsLike("using global", `(?:global )?using (?:static )?(?:\w+ *= *)?[\w.]+;`, `=`),
	entryPoint:        isCSharpEntryPoint,
	passiveDecorators: "Obsolete Serializable Flags MethodImpl SuppressMessage ExcludeFromCodeCoverage DebuggerDisplay Pure Required",
	resolve:           resolveCSharp,
	tests: &testSyntax{
		setUp:          "SetUp OneTimeSetUp TestInitialize ClassInitialize InitializeAsync",
		mocking:        "Mock Substitute It Arg Times",
		remote:         "Process WebApplicationFactory CreateClient HttpClient TestServer SendAsync PostAsJsonAsync GetFromJsonAsync Page driver",
		standard:       "Assert Math List Count Length Should Be Contains",
		libraries:      "System Xunit NUnit Microsoft FluentAssertions",
		openTypes:      true,
		catchesFailure: catchesAnyOf("Exception"),
	},
	routes:       &cSharpRoutes,
	testName:     isTestClassName,
	blank:        blankCSharp,
	implicitSelf: true,
}

// downgradeCSharp turns the empty collection expression into another literal.
func downgradeCSharp(src string) string {
	return strings.NewReplacer(" [];", " 00;", " [],", " 00,", " [])", " 00)", "([])", "(00)", "([],", "(00,", " [] }", " 00 }", "= []\n", "= 00\n", "?? []", "?? 00").Replace(src)
}

func refineCSharp(n *node) {
	switch n.kind {
	case "argument":
		if value := n.last(); value != nil {
			n.role, value.field = roleWrapping, "value"
		}
	case "postfix_unary_expression":
		if !strings.HasSuffix(n.text, "!") {
			n.role = roleOther
		}
	case "initializer_expression":
		for _, entry := range n.kids {
			if entry.isKind("assignment_expression") && len(entry.kids) == 2 {
				entry.role, entry.kids[0].field = roleCollection, "key"
			}
		}
	case "await_expression":
		if hasSuffix(n.text, "Task.CompletedTask", "Task.Yield()") {
			n.role = roleNothing
		}
	}
}

func declareCSharp(s scope, n *node) bool {
	switch {
	case n.kind == "variable_declarator":
		s.addValue(nameOf(n), n.up().up())
	case n.is(roleParameters) && n.parent.isKind("record_declaration"):
		for _, component := range n.kids {
			s.addValue(component.child("name"), component)
		}
	case n.kind == "global_statement" && n.kid(0).isKind("expression_statement"):
		return s.addHandler(n.kid(0).unwrap())
	default:
		return false
	}
	return true
}

// isCSharpIdiom covers the way back of a one-way value converter.
func isCSharpIdiom(d *Definition) bool { return d.Name == "ConvertBack" }

func cSharpImports(n *node) []Import {
	if n.kind != "using_directive" {
		return nil
	}
	return importOf(n.last())
}

func isCSharpTest(d *Definition, t *testCase) bool {
	for _, attribute := range d.decorators() {
		name := decoratorName(attribute)
		t.fuzzes = name == "Property" && d.file.inTests // FsCheck checks what it returns
		if t.fuzzes || oneOf(name, "Test TestCase TestCaseSource TestMethod DataTestMethod") || hasSuffix(name, "Fact", "Theory") {
			return d.body != nil
		}
	}
	return false
}

func blankCSharp(d *Definition) string {
	const failure = "throw new System.NotImplementedException(" + removed + ")"
	switch {
	case d.hasBraces():
		return guarded(d, "if (bool.Parse(\"true\")) "+failure+";")
	case d.body.isKind("arrow_expression_clause"):
		return "=> " + failure
	}
	return failure
}

func scanCSharpString(s *scanner, i int) int {
	q, prefix := doubleQuote, s.src[len(strings.TrimRight(s.src[:i], "$@")):i]
	if strings.Contains(prefix, "@") {
		q = q.unescaped().spanningLines()
		// A doubled quote reads as two strings in a row, so the second takes the form of the first.
		end := i
		for q.hole = cSharpHole(prefix); strings.HasPrefix(s.src[end:], `"`); {
			end = s.quoted(&q, end+1)
		}
		return end
	}
	if quotes := len(s.src[i:]) - len(strings.TrimLeft(s.src[i:], `"`)); quotes >= 3 {
		return s.verbatim(i+quotes, s.src[i:i+quotes])
	}
	q.hole = cSharpHole(prefix)
	return s.quoted(&q, i+1)
}

func cSharpHole(prefix string) string {
	if strings.Contains(prefix, "$") {
		return "{"
	}
	return ""
}

func isCSharpEntryPoint(d *Definition) bool {
	if d.Kind == Type {
		return oneOf(d.Name, "Program Startup") || strings.HasSuffix(d.Name, "Controller")
	}
	return strings.Contains(d.node.child("parameters").source(), "EventArgs") || // markup names such handlers
		d.isMethod() && oneOf(d.Name, "Configure ConfigureServices Invoke InvokeAsync Dispose DisposeAsync Handle") ||
		strings.HasSuffix(d.Container, "Controller") && words.Holds(d.keywords(), "public")
}

// resolveCSharp knows only the platform's namespaces, since any file may add to any other.
func resolveCSharp(_ resolver, imported Import) (Origin, []string) {
	if oneOf(firstName(imported.Module), "System Microsoft") {
		return Outside, nil
	}
	return Uncertain, nil
}
