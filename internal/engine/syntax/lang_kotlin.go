package syntax

import (
	"strings"

	"github.com/smacker/go-tree-sitter/kotlin"

	"github.com/org/checkpoint-action/internal/engine/words"
)

var langKotlin = language{
	name:       "Kotlin",
	extensions: []string{".kt", ".kts"},
	grammar:    kotlin.GetLanguage,
	roles: &roleTable{
		roleIgnored:    "label type_arguments",
		roleName:       "interpolated_identifier",
		roleLiteral:    "long_literal",
		roleOperator:   "equality_expression additive_expression multiplicative_expression conjunction_expression disjunction_expression",
		roleLambda:     "anonymous_function",
		roleWrapping:   "annotated_lambda interpolated_expression",
		roleBlock:      "control_structure_body",
		roleLocal:      "property_declaration",
		roleCase:       "when_entry",
		roleTry:        "try_expression",
		roleType:       "object_declaration type_alias",
		roleNew:        "object_literal",
		roleField:      "enum_entry",
		roleParameters: "function_value_parameters",
	},
	overflows: opensTooManyTemplates,
	refine:    refineKotlin,
	declare:   declareKotlin,
	imports:   kotlinImports,
	test:      isJUnitTest,
	cases:     kotestCases,
	lexicon: &lexicon{
		comments: []delimiters{slashComment, blockComment},
		nested:   true,
		quotes:   []quote{tripleQuote.unescaped().with("${").withDollar(), doubleQuote.with("${").withDollar(), singleQuote},
	},
	importSyntax:      dottedImportSyntax,
	passiveDecorators: jvmPassiveAnnotations,
	entryPoint:        func(d *Definition) bool { return words.Holds(d.keywords(), "operator", "actual") },
	resolve:           resolveJVM,
	tests:             &jvmTests,
	routes:            &jvmRoutes,
	split:             splitBefore("fun ", "suspend fun ", "class ", "data class ", "object ", "interface ", "private ", "internal ", "@"),
	testName:          isTestClassName,
	downgrade:         downgradeKotlin,
	blank:             blankKotlin,
	specs:             true,
	implicitSelf:      true,
	bareNew:           true,
}

func refineKotlin(n *node) {
	switch {
	case n.kind == "jump_expression":
		refineJump(n)
	case n.kind == "value_argument" && len(n.kids) > 0:
		n.last().field = "value"
	case n.kind == "variable_declaration" && len(n.kids) > 0:
		n.role, n.field = roleLocal, "name"
	case n.kind == "infix_expression" && n.kid(1).source() == "to":
		n.role, n.kids[1].field = roleCollection, "name"
	case n.kind == "infix_expression" && strings.HasPrefix(n.kid(1).source(), "should"):
		n.role = roleAssert
	}
}

// refineJump tells return from throw, for grammars that have one kind for both.
func refineJump(n *node) {
	switch firstName(n.text) {
	case "return":
		n.role = roleReturn
	case "throw":
		n.role = roleThrow
	}
}

func declareKotlin(s scope, n *node) bool {
	switch n.kind {
	case "function_declaration":
		name := n.withRole(roleName)
		if receiver := name.sibling(-1); receiver.isKind("user_type", "nullable_type") {
			s.container, s.owner = lastName(receiver.text), nil
		}
		s.addFunction(name, n, n)
	case "property_declaration":
		s.addValue(n.ofKind("variable_declaration").kid(0), n)
		s.insideFunction(nil).visitChildren(n)
	case "class_parameter":
		if n.ofKind("binding_pattern_kind") != nil {
			s.addValue(n.withRole(roleName), n)
		}
	case "statements":
		s.insideFunction(nil).visitChildren(n)
	default:
		return false
	}
	return true
}

func kotlinImports(n *node) []Import {
	if n.kind != "import_header" {
		return nil
	}
	return importOfMember(n, n.kid(0))
}

func blankKotlin(d *Definition) string {
	const failure = "if (true) throw NotImplementedError(" + removed + ")"
	if expression, ok := strings.CutPrefix(d.body.text, "="); ok {
		return "= " + failure + " else" + expression
	}
	return guarded(d, failure+";")
}

var (
	kotlinConstructor    = patternOf(`\bclass \w+\s+(?:@\w+\s+)+(?:\w+ )?constructor`)
	kotlinLabelledReturn = patternOf(`return@\w+ (e)(?:[^l]|l[^s])`)
)

// downgradeKotlin puts an annotated constructor on the line of its class, and makes a functional interface a plain one.
// The grammar also ends a statement before any word that starts as "else" does, so that "return entry" would return nothing.
func downgradeKotlin(src string) string {
	if strings.Contains(src, "constructor") {
		src = kotlinConstructor().ReplaceAllStringFunc(src, strings.NewReplacer("\n", " ", "\r", " ").Replace)
	}
	src = overwrite(src, "return@", kotlinLabelledReturn, 'x')
	return blankTrailingCommas(strings.NewReplacer("fun interface ", "    interface ", "return else", "return else", "return e", "return x").Replace(src), ']')
}
