package syntax

import (
	"path"
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/rust"

	"github.com/org/checkpoint-action/internal/engine/words"
)

var langRust = language{
	name:       "Rust",
	extensions: []string{".rs"},
	grammar:    rust.GetLanguage,
	roles: &roleTable{
		roleIgnored:    "mutable_specifier",
		roleLiteral:    "unit_expression negative_literal",
		roleCollection: "array_expression tuple_expression struct_expression field_initializer_list field_initializer shorthand_field_initializer",
		roleCall:       "macro_invocation",
		roleArguments:  "token_tree",
		roleLambda:     "closure_expression",
		roleWrapping:   "reference_expression try_expression",
		roleLocal:      "let_declaration",
		roleReturn:     "return_expression",
		roleCase:       "match_arm",
		roleLoop:       "for_expression",
		roleFunction:   "function_item function_signature_item",
		roleType:       "struct_item enum_item union_item trait_item type_item associated_type",
		roleField:      "const_item static_item field_declaration enum_variant macro_definition",
		roleDecorator:  "attribute_item",
	},
	downgrade:    downgradeRust,
	refine:       refineRust,
	declare:      declareRust,
	idiom:        isRustIdiom,
	imports:      rustImports,
	test:         isRustTest,
	lexicon:      &rustLexicon,
	importSyntax: importsLike("use pub mod extern", `(?:pub(?:\([\w: ]*\))? +)?(?:use\s[\w\s:,*{}#]+|mod \w+|extern crate [\w ]+);`, renamesWithAs),
	inlineTests: &inlineTestSyntax{
		isUsual: true,
		signs:   []string{"#[cfg(test)]", "#[cfg(all(test", "#[test]", "::test]", "::test(", "#[rstest"},
		opener:  patternOf(`#\[cfg\((?:all\()?test\b[^\]]*\]\s*(?:#\[[^\]]*\]\s*)*(?:pub\S* )?mod \w+\s*\{`),
	},
	markerFiles: "mod.rs",
	folderEntry: "mod",
	call:        rustCall,
	entryPoint:  func(d *Definition) bool { return d.holder.child("trait") != nil },
	private:     isRustPrivate,
	supertypes:  rustSupertypes,
	passiveDecorators: "derive cfg cfg_attr allow expect warn deny doc inline cold must_use deprecated repr non_exhaustive serde error default " +
		"instrument async_trait track_caller path",
	resolve: resolveRust,
	leftOut: isLeftOutOfCrate,
	tests: &testSyntax{
		remote:    "Command cargo_bin cargo_bin_cmd reqwest oneshot TestServer call_service TcpStream",
		standard:  "vec format Vec String Some None Ok Err len is_empty to_string contains new from",
		libraries: "std core",
		openTypes: true,
	},
	routes:       &rustRoutes,
	split:        splitBefore("pub ", "pub(", "fn ", "async fn ", "impl ", "impl<", "struct ", "enum ", "trait ", "mod ", "#["),
	blank:        func(d *Definition) string { return guarded(d, "if true { panic!("+removed+"); }") },
	constructors: []string{"new", "default"},
}

// downgradeRust turns a block of property tests into a plain one, since the grammar does not look into macros.
// Their parameters are no Rust, and are blanked.
func downgradeRust(src string) string {
	const opener = "proptest! {"
	first := strings.Index(src, opener)
	if first < 0 {
		return src
	}
	text := []byte(overwrite(src, opener, propertyMacro, ' '))
	bare := rustLexicon.blanked(src, false) // a strategy is often a pattern, whose brackets need not pair
	for _, at := range propertyParameters().FindAllStringSubmatchIndex(bare[first:], -1) {
		blankBracketed(text[first+at[2]:], bare[first+at[2]:])
	}
	return string(text)
}

var (
	propertyMacro      = patternOf(`((?:proptest::)?proptest!) \{\s*(?:#|//|fn )`)
	propertyParameters = patternOf(`\bfn \w+(\()\s*(?:[\w ]+|\([\w ,]+\)) in `)
)

func refineRust(n *node) {
	if n.kind == "let_declaration" && hasPrefix(n.text, "let _ ", "let _=") && n.findRole(roleCall) == nil && !strings.Contains(n.text, ".await") {
		n.role = roleNothing
	}
}

func declareRust(s scope, n *node) bool {
	switch n.kind {
	case "impl_item":
		s.insideType(lastName(n.child("type").source()), n).visit(n.child("body"))
	case "mod_item":
		s.addValue(n.child("name"), n)
		s.namespaces = slices.Concat(s.namespaces, []string{n.child("name").source()})
		s.visit(n.child("body"))
	default:
		return false
	}
	return true
}

// isRustIdiom covers the variants of a function for other builds, and functions that exist to have their bounds checked.
func isRustIdiom(d *Definition) bool {
	checksBounds := d.node.child("type_parameters") != nil && len(d.body.kids) == 0 && (d.nested || strings.HasPrefix(d.Name, "_"))
	return checksBounds || d.Name == "drop" || d.decoratedWith("cfg") || len(d.namespaces) > 0 && oneOf(d.namespaces[len(d.namespaces)-1], "test tests")
}

func rustImports(n *node) []Import {
	var imports []Import
	switch {
	case n.kind == "mod_item" && n.child("body") == nil:
		imports = []Import{{Module: n.child("name").source(), form: fileImport}}
	case n.kind == "extern_crate_declaration":
		imports = importOf(n.child("name"))
	case n.kind == "use_declaration":
		imports = rustUses("", n.child("argument"))
	default:
		return nil
	}
	within, file, isConditional := "", "", false
	for around := n; around != nil; around = around.parent {
		if around != n && around.isKind("mod_item") {
			within = path.Join(around.child("name").source(), within)
		}
		for _, attribute := range decorators(around, around.start) {
			isConditional = isConditional || strings.HasPrefix(decoratorName(attribute), "cfg") && attribute.text != "#[cfg(test)]"
			if around == n && words.Holds(attribute.text, "path") {
				file = attribute.findRole(roleString).unquoted()
			}
		}
	}
	for i := range imports {
		imported := &imports[i]
		imported.within, imported.file, imported.Optional = within, file, isConditional
		imported.ReExport = n.kind == "use_declaration" && strings.HasPrefix(n.text, "pub")
	}
	return imports
}

// rustUses gives the module a::b with the names c and d for "use a::b::{c, d}".
func rustUses(prefix string, use *node) []Import {
	if use.isKind("use_as_clause") {
		use = use.child("path")
	}
	module := strings.Trim(prefix+"::"+use.child("path").source(), ":")
	switch {
	case use.isKind("scoped_identifier"):
		return []Import{{Module: module, Names: []string{use.child("name").source()}}}
	case use.isKind("scoped_use_list"):
		imports := []Import{{Module: module}}
		for _, item := range use.child("list").children() {
			if name, _, _ := strings.Cut(item.text, " as "); !strings.ContainsAny(name, ":*") {
				imports[0].Names = append(imports[0].Names, name)
			} else {
				imports = append(imports, rustUses(module, item)...)
			}
		}
		return imports
	}
	return []Import{{Module: strings.Trim(prefix+"::"+use.source(), ":*"), Wildcard: use.isKind("use_wildcard")}}
}

func isRustTest(d *Definition, t *testCase) bool {
	if !d.decoratedWith("test", "rstest", "test_case", "wasm_bindgen_test", "quickcheck") {
		return false
	}
	t.Suite = d.namespaces
	for n := d.node; n != nil; n = n.parent {
		t.Hidden = t.Hidden || slices.ContainsFunc(decorators(n, n.start), func(attribute *node) bool {
			return decoratorName(attribute) == "cfg" && (strings.Contains(attribute.text, "any()") || words.Holds(attribute.text, "FALSE", "false", "never") ||
				strings.Contains(attribute.text, "not(test)") || strings.Contains(attribute.text, "(feature"))
		})
	}
	return true
}

var rustLexicon = lexicon{
	comments: []delimiters{slashComment, blockComment},
	nested:   true,
	triggers: `"'`,
	special:  scanRustLiteral,
}

func scanRustLiteral(s *scanner, i int) int {
	if s.src[i] == '\'' {
		return s.character(i)
	}
	before := strings.TrimRight(s.src[:i], "#")
	if oneOf(nameBefore(before, len(before)), "r br cr") {
		return s.verbatim(i+1, `"`+s.src[len(before):i])
	}
	q := doubleQuote.spanningLines()
	return s.quoted(&q, i+1)
}

func rustCall(n *node, found *Call) {
	switch next := n.sibling(1); {
	case n.kind == "struct_expression":
		*found = Call{Name: lastName(n.child("name").source()), Constructs: true}
	case n.is(roleName) && n.parent.isKind("token_tree") && next.isKind("token_tree") && next.start == n.end && strings.HasPrefix(next.text, "("):
		// The grammar leaves a macro's arguments unparsed.
		if n.ancestor(func(a *node) bool { return a.is(roleDecorator) }) != nil {
			return
		}
		found.Name = n.text
		if before := n.sibling(-1); before != nil && oneOf(strings.TrimSpace(n.parent.text[before.end-n.parent.start:n.start-n.parent.start]), ". ::") {
			if before.isKind("token_tree") {
				before = before.sibling(-1)
			}
			found.Qualifier = lastName(before.source())
		}
	}
	found.Constructs = found.Constructs || oneOf(found.Name, "new default") && isCapitalised(found.Qualifier)
}

func isRustPrivate(d *Definition) bool {
	return !words.Holds(d.keywords(), "pub", "macro_export") && d.holder.child("trait") == nil && !d.holder.isKind("trait_item", "enum_item")
}

func rustSupertypes(d *Definition) []string {
	return append(typeNames(d.node.child("bounds").source(), "<("), memo(d.file, findRustTraits)[d.Name]...)
}

// rustTraits lists the traits that a file implements, by type.
type rustTraits map[string][]string

func findRustTraits(f *File) rustTraits {
	traits := rustTraits{}
	f.walk(func(n *node) bool {
		if n.isKind("impl_item") && n.child("trait") != nil {
			if name := lastName(n.child("type").source()); len(traits[name]) < maxSupertypes {
				traits[name] = append(traits[name], lastName(n.child("trait").text))
			}
		}
		return n.parent == nil || n.isKind("mod_item", "declaration_list")
	})
	return traits
}
