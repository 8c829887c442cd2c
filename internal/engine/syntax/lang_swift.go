package syntax

import (
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/swift"

	"github.com/org/checkpoint-action/internal/engine/words"
)

var langSwift = language{
	name:       "Swift",
	extensions: []string{".swift"},
	grammar:    swift.GetLanguage,
	roles: &roleTable{
		roleIgnored:    "line_str_text multi_line_str_text str_escaped_char try_operator throw_keyword value_argument_label",
		roleString:     "line_string_literal multi_line_string_literal",
		roleCollection: "array_literal dictionary_literal tuple_expression",
		roleOperator:   "equality_expression additive_expression multiplicative_expression conjunction_expression disjunction_expression",
		roleWrapping:   "try_expression interpolated_expression",
		roleBlock:      "computed_property",
		roleLocal:      "property_declaration",
		roleCase:       "switch_entry",
		roleTry:        "do_statement",
		roleFunction:   "protocol_function_declaration",
		roleType:       "protocol_declaration typealias_declaration",
		roleField:      "enum_entry",
		roleParameters: "parameter",
		roleDecorator:  "attribute",
	},
	downgrade: downgradeSwift,
	refine:    refineSwift,
	declare:   declareSwift,
	idiom:     isSwiftIdiom,
	imports:   swiftImports,
	test:      isSwiftTest,
	lexicon: &lexicon{
		comments: []delimiters{slashComment, blockComment},
		nested:   true,
		quotes: []quote{
			{open: `#"""`, close: `"""#`, long: true, raw: true}, {open: `#"`, close: `"#`, long: true, raw: true},
			tripleQuote.with(`\(`), doubleQuote.with(`\(`),
		},
	},
	importSyntax:      dottedImportSyntax,
	passiveDecorators: "MainActor discardableResult available inlinable Observable Published State ViewBuilder",
	entryPoint:        func(d *Definition) bool { return d.isMethod() && oneOf(d.Name, "init body") },
	bareSignatures:    true,
	testName:          isTestClassName,
	blank:             func(*Definition) string { return "{ fatalError(" + removed + ") }" },
	constructors:      []string{"init"},
	specs:             true,
	implicitSelf:      true,
	bareNew:           true,
}

// downgradeSwift turns the commonest macros into plain calls, and blanks what the grammar lacks of concurrency.
func downgradeSwift(src string) string {
	return blankTrailingCommas(strings.NewReplacer(
		"#expect", "_expect", "#require", "_require", "#Preview", "_Preview", "#Predicate", "_Predicate",
		"nonisolated(unsafe)", "nonisolated        ", "try? await ", "try?       ", "while await ", "while       ", "if await ", "if       ",
	).Replace(src), ')')
}

func refineSwift(n *node) {
	switch {
	case n.kind == "control_transfer_statement":
		refineJump(n)
	case n.kind == "assignment" && n.kid(0).source() == "_" && n.findRole(roleCall) == nil:
		n.role = roleNothing
	}
}

func declareSwift(s scope, n *node) bool {
	switch n.kind {
	case "class_declaration":
		if name := n.child("name"); name.isKind("user_type") { // an extension
			s.insideType(lastName(name.text), n).visit(n.child("body"))
			return true
		}
		return false
	case "init_declaration":
		at := n.start + strings.Index(n.text, "init")
		s.addCallable(Function, "init", &node{symbol: madeUp, extent: extent{at, at}}, n, n)
	case "function_declaration":
		// An operator's name is no node, and the result type is called name too.
		s.addFunction(n.withRole(roleName), n, n)
	case "property_declaration", "protocol_property_declaration":
		s.addValue(n.child("name").findRole(roleName), n)
		s.insideFunction(nil).visitChildren(n)
	default:
		return false
	}
	return true
}

// isSwiftIdiom covers the initialiser that UIKit demands of views that are never read from a storyboard, and protocols' defaults.
func isSwiftIdiom(d *Definition) bool {
	return d.Name == "init" && words.Holds(header(d.node), "NSCoder") ||
		slices.ContainsFunc(d.file.members("", d.Container), func(t *Definition) bool { return t.node.isKind("protocol_declaration") })
}

func swiftImports(n *node) []Import {
	if n.kind != "import_declaration" {
		return nil
	}
	return importOf(n.last())
}

func isSwiftTest(d *Definition, _ *testCase) bool {
	isXCTest := strings.HasPrefix(d.Name, "test") && d.isMethod() && len(d.parameters()) == 0 &&
		(d.file.inTests || words.Holds(header(d.holder), "XCTestCase"))
	return d.body != nil && (isXCTest || d.decoratedWith("Test"))
}
