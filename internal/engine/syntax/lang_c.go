package syntax

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"

	"github.com/org/checkpoint-action/internal/engine/words"
)

var (
	langC = cFamily("C", c.GetLanguage, ".c")
	// A header may be either; the C++ grammar reads both.
	langCPP = cFamily("C++", cpp.GetLanguage, ".cpp", ".cc", ".cxx", ".h", ".hpp", ".hh", ".hxx", ".ino")
)

func cFamily(name string, grammar func() *sitter.Language, extensions ...string) language {
	return language{
		name:           name,
		extensions:     extensions,
		grammar:        grammar,
		roles:          &cRoles,
		downgrade:      downgradeC,
		refine:         refineC,
		declare:        declareC,
		idiom:          isCIdiom,
		imports:        cImports,
		test:           isCTest,
		lexicon:        &lexicon{comments: []delimiters{slashComment, blockComment}, quotes: []quote{doubleQuote}, triggers: `"'`, special: scanCLiteral},
		importSyntax:   importsLike("#include using", `#include *[<"][^\n>"]*[>"]|using [\w: ]+;`, `=`),
		filler:         []string{"#pragma once"},
		bareSignatures: true,
		private: func(d *Definition) bool {
			return d.Container == "" && words.Holds(d.keywords(), "static") && !d.file.IsHeader()
		},
		announces:    isCAnnouncement,
		headers:      []string{".h", ".hpp", ".hh", ".hxx"},
		resolve:      resolveBeside,
		testName:     isTestClassName,
		blank:        func(d *Definition) string { return guarded(d, "__builtin_trap();") },
		specs:        true,
		implicitSelf: true,
	}
}

var cRoles = roleTable{
	roleIgnored:    "raw_string_content raw_string_delimiter",
	roleLiteral:    "number_literal nullptr",
	roleCollection: "initializer_list",
	roleMember:     "qualified_identifier",
	roleWrapping:   "condition_clause",
	roleLocal:      "declaration init_declarator",
	roleLoop:       "for_range_loop",
	roleType:       "alias_declaration",
	roleField:      "enumerator preproc_def preproc_function_def",
	rolePrefix:     "template_declaration",
}

// downgradeC turns the empty braces of a default argument into a literal.
func downgradeC(src string) string {
	return strings.NewReplacer("= {})", "= 00)", "= {},", "= 00,").Replace(src)
}

func refineC(n *node) {
	switch {
	case n.kind == "cast_expression" && n.child("type").source() == "void" && n.child("value").unwrap().is(roleName),
		n.kind == "call_expression" && hasPrefix(n.text, "UNUSED(", "Q_UNUSED("),
		n.kind == "expression_statement" && len(n.kids) == 0:
		n.role = roleNothing
	case n.kind == "binary_expression" && n.operator() == "<<":
		if left := n.kids[0]; left.is(rolePrint) || oneOf(lastName(left.text), "cout cerr clog") {
			n.role = rolePrint
		} else if left.unwrap().is(roleCall) && hasPrefix(left.text, "EXPECT_", "ASSERT_", "GTEST_SKIP", "FAIL(", "SUCCEED(") {
			n.role = roleWrapping // GoogleTest streams a message into an assertion
		}
	case n.kind == "declaration" && n.child("declarator").child("value").is(roleArguments):
		n.role = roleOther // runs a constructor
	}
}

func declareC(s scope, n *node) bool {
	switch n.kind {
	case "struct_specifier", "class_specifier", "union_specifier", "enum_specifier":
		if n.child("body") != nil {
			s.addType(n.child("name"), n)
		}
	case "type_definition":
		name, _ := cDeclarator(n.child("declarator"))
		if n.child("type").child("name") == nil {
			s.addType(name, n)
		} else if s.visit(n.child("type")); name != nil && name.text != n.child("type").child("name").text {
			s.add(Type, name.text, name, n)
		}
	case "function_definition", "declaration", "field_declaration":
		if s.local && n.kind == "declaration" {
			return true
		}
		s.visit(n.child("type"))
		for _, kid := range n.kids {
			if kid.field == "declarator" {
				s.addCDeclarator(kid, n)
			}
		}
	case "compound_statement":
		s.insideFunction(nil).visitChildren(n)
	default:
		return false
	}
	return true
}

func (s scope) addCDeclarator(declarator, declaration *node) {
	name, isFunction := cDeclarator(declarator)
	for name.isKind("qualified_identifier") {
		s.container, s.owner = lastName(name.child("scope").source()), nil
		name = name.child("name")
	}
	if isFunction {
		s.addFunction(name, declaration, declaration)
	} else {
		s.addValue(name, declaration)
	}
}

// cDeclarator finds the name in a declarator. A pointer to a function is not a function.
func cDeclarator(n *node) (name *node, isFunction bool) {
	for n != nil && strings.HasSuffix(n.kind, "_declarator") {
		isFunction = n.kind == "function_declarator"
		if inner := n.child("declarator"); inner != nil {
			n = inner
		} else {
			n = n.last()
		}
	}
	return n, isFunction
}

// isCIdiom covers weak defaults, and the variants of a function for other builds. An include guard is no variant.
func isCIdiom(d *Definition) bool {
	return strings.Contains(d.modifiers(), "weak") || d.node.ancestor(func(n *node) bool {
		return n.isKind("preproc_else", "preproc_elif", "preproc_if") || n.isKind("preproc_ifdef") && !n.kid(1).isKind("preproc_def")
	}) != nil
}

func cImports(n *node) []Import {
	if n.kind != "preproc_include" {
		return nil
	}
	return []Import{{Module: strings.Trim(n.child("path").source(), `"<>`)}}
}

func isCTest(d *Definition, t *testCase) bool {
	if d.body == nil {
		return false
	}
	if !oneOf(d.Name, "TEST TEST_F TEST_P TYPED_TEST BOOST_AUTO_TEST_CASE START_TEST") {
		return strings.HasPrefix(d.Name, "test_") && d.file.inTests
	}
	names := identifiers(d.node.child("declarator").child("parameters").source())
	if len(names) == 0 {
		return false
	}
	t.Name, t.Suite = names[len(names)-1], names[:len(names)-1]
	t.skipped = strings.HasPrefix(names[0], "DISABLED_") || strings.HasPrefix(t.Name, "DISABLED_")
	return true
}

func scanCLiteral(s *scanner, i int) int {
	const maxRawDelimiter = 16
	if s.src[i] == '\'' {
		return s.character(i)
	}
	delimiter, _, ok := strings.Cut(s.src[i+1:min(len(s.src), i+2+maxRawDelimiter)], "(")
	if ok && oneOf(nameBefore(s.src, i), "R LR uR UR u8R") {
		return s.verbatim(i+len(delimiter)+2, ")"+delimiter+`"`)
	}
	return i
}

// isCAnnouncement covers prototypes and code under #if 0. "= 0", "= default" and "= delete" settle a method.
func isCAnnouncement(d *Definition) bool {
	for n := d.node; n != nil; n = n.parent {
		if n.parent.isKind("preproc_if") && n.parent.child("condition").source() == "0" && n.field != "alternative" {
			return true
		}
	}
	return d.Kind == Function && d.body == nil && !containsAny(d.node.text, "= 0;", "= default", "= delete")
}
