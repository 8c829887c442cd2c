package syntax

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/org/checkpoint-action/internal/engine/words"
)

var (
	langJavaScript = ecmaScript("JavaScript", javascript.GetLanguage, &scriptLexicon, ".js", ".jsx", ".mjs", ".cjs")
	langTypeScript = ecmaScript("TypeScript", typescript.GetLanguage, &scriptLexicon, ".ts", ".mts", ".cts")
	langTSX        = ecmaScript("TSX", tsx.GetLanguage, &scriptLexicon, ".tsx")
	langVue        = ecmaScript("Vue", typescript.GetLanguage, &markupLexicon, ".vue")
	langSvelte     = ecmaScript("Svelte", typescript.GetLanguage, &markupLexicon, ".svelte")
)

func ecmaScript(name string, grammar func() *sitter.Language, lexicon *lexicon, extensions ...string) language {
	split := splitBefore("export ", "function ", "async function ", "class ", "const ", "interface ", "@", "describe(", "test(", "it(")
	var inTemplates func(*File, extent) []Call
	if lexicon.scripts != nil {
		split, inTemplates = func(f *File) []extent { return scriptElements(f.src) }, templateCalls
	}
	return language{
		name:              name,
		extensions:        extensions,
		interpreters:      []string{"node"},
		grammar:           grammar,
		roles:             &ecmaScriptRoles,
		split:             split,
		downgrade:         downgradeECMAScript,
		refine:            refineECMAScript,
		declare:           declareECMAScript,
		idiom:             isECMAScriptIdiom,
		imports:           ecmaScriptImports,
		lexicon:           lexicon,
		importSyntax:      scriptImportSyntax,
		inlineTests:       &inlineTestSyntax{signs: []string{"import.meta.vitest"}, opener: patternOf(`if \(import\.meta\.vitest\)\s*\{`)},
		folderEntry:       "index",
		filler:            []string{"export {}", `"use strict"`, "'use strict'"},
		bareSignatures:    true,
		call:              jsxCall,
		templateCalls:     inTemplates,
		entryPoint:        isScriptEntryPoint,
		private:           isScriptPrivate,
		announces:         isScriptAnnouncement,
		headers:           []string{".d.ts", ".d.mts", ".d.cts"},
		passiveDecorators: "observable computed action override deprecated",
		resolve:           resolveScript,
		needsImport:       true,
		tests:             &scriptTests,
		routes:            &scriptRoutes,
		testName:          func(base string) bool { return hasTestAffix(base) || hasSuffix(base, ".cy", ".e2e", ".test-d") },
		blank:             blankECMAScript,
		constructors:      []string{"constructor"},
		specs:             true,
	}
}

var scriptLexicon = lexicon{
	comments: []delimiters{slashComment, blockComment},
	quotes:   []quote{{open: `"`, close: `"`}, singleQuote, {open: "`", close: "`", long: true, prefixed: true, hole: "${"}},
	triggers: "/",
	special:  (*scanner).regex,
}

// markupLexicon knows no strings, since in a template the value of an attribute is often code.
var markupLexicon = lexicon{comments: []delimiters{markupComment}, scripts: &scriptLexicon}

var scriptImportSyntax = importsLike("import export const let var require module.exports",
	`import\s*(?:(?:[\w$*, ]*(?:\{[^{}]*\})?)\s*from\s*)?["'] *["'](?: *(?:with|assert) *\{[^{}]*\})?`+
		`|export\s*(?:type\s*)?(?:\{[^{}]*\}|\*(?: as \w+)?)(?:\s*from\s*["'] *["'])?`+
		`|(?:(?:const|let|var|import)\s*(?:[\w$]+|\{[^{}]*\})\s*=\s*)?require\(["'] *["']\)`+
		`|(?:export default|module\.exports\s*=)\s*(?:[\w$]+|\{[\w$\s,]*\})`,
	`\w\s+as\s|\w\s*:`)

var ecmaScriptRoles = roleTable{
	roleName:       "property_identifier private_property_identifier shorthand_property_identifier shorthand_property_identifier_pattern",
	roleLiteral:    "undefined regex",
	roleString:     "template_string jsx_text",
	roleCollection: "object",
	roleMarkup:     "jsx_element jsx_self_closing_element",
	roleMember:     "member_expression",
	roleLambda:     "function_expression function generator_function",
	roleWrapping:   "satisfies_expression non_null_expression template_substitution",
	roleBlock:      "statement_block",
	roleLocal:      "lexical_declaration variable_declaration",
	roleCase:       "switch_case",
	roleLoop:       "for_in_statement",
	roleFunction:   "generator_function_declaration method_definition function_signature method_signature abstract_method_signature",
	roleType:       "class abstract_class_declaration type_alias_declaration",
	roleField:      "property_signature enum_assignment",
	roleNamespace:  "internal_module module",
	rolePrefix:     "export_statement ambient_declaration",
}

// scriptElements finds the contents of a component's <script> elements.
func scriptElements(src string) []extent {
	var scripts []extent
	for from := 0; ; {
		_, rest, found := strings.Cut(src[from:], "<script")
		tagLength := 0
		for tagLength < len(rest) && rest[tagLength] != '>' {
			if rest[tagLength] == '"' { // generic="T extends List<U>"
				tagLength = max(stringEnd(rest, tagLength)-1, tagLength)
			}
			tagLength++
		}
		length := strings.Index(rest[tagLength:], "</script")
		if !found || length < 0 {
			return scripts
		}
		start := len(src) - len(rest) + tagLength
		from = start + length
		scripts = append(scripts, extent{start + 1, from})
	}
}

// downgradeECMAScript hides what the grammar refuses: a lone & in JSX, for which | reads the same elsewhere,
// an import that stands for a type, and a line that opens with a name such as in_use, which it takes for the operator.
func downgradeECMAScript(src string) string {
	src = overwrite(overwrite(src, "typeof import(", typeOfModule, '_'), "import(", typeFromModule, '_')
	text := []byte(strings.ReplaceAll(strings.ReplaceAll(src, " in_", " xn_"), "\tin_", "\txn_"))
	for i := 1; i < len(text)-1; i++ {
		if src[i] == '&' && src[i-1] != '&' && src[i+1] != '&' {
			text[i] = '|'
		}
	}
	return string(text)
}

var (
	typeOfModule   = patternOf(`typeof (import\([^()\n]*\))`)
	typeFromModule = patternOf(`(import\([^()\n]*\))\.[A-Z]`)
)

func refineECMAScript(n *node) {
	if n.is(roleMarkup) || n.kind == "jsx_opening_element" { // the grammar counts in the line end before a tag
		n.text = strings.TrimLeft(n.text, " \t\r\n")
		n.start = n.end - len(n.text)
	}
	isDirective := n.kind == "expression_statement" && n.kid(0).isPlainString()
	if isDirective || n.kind == "unary_expression" && strings.HasPrefix(n.text, "void ") && n.kid(0).is(roleName, roleLiteral) {
		n.role = roleNothing
	}
}

func declareECMAScript(s scope, n *node) bool {
	switch n.kind {
	case "variable_declarator", "public_field_definition", "field_definition":
		s.bindECMAScript(n.child("name", "property"), n, n.child("value"))
	case "pair":
		if !n.child("value").unwrap().is(roleLambda) && s.holder != n.parent {
			return false
		}
		s.bindECMAScript(n.child("key"), n, n.child("value"))
	case "assignment_expression":
		return s.assignECMAScript(n)
	case "export_statement":
		return s.exportECMAScript("default export", n, n.child("value"))
	case "call_expression":
		return s.addHandler(n)
	case "property_identifier":
		if n.parent.isKind("enum_body") {
			s.addValue(n, n)
		}
	case "method_definition":
		s.addFunction(nameOf(n), n, n)
		for _, parameter := range n.child("parameters").children() {
			if parameter.ofKind("accessibility_modifier") != nil || strings.HasPrefix(parameter.text, "readonly ") {
				s.addValue(parameter.child("pattern"), parameter)
			}
		}
	case "type_annotation":
	default:
		return false
	}
	return true
}

func (s scope) bindECMAScript(name, declaration, value *node) {
	switch value = value.unwrap(); {
	case name.isKind("object_pattern", "array_pattern"):
		if !strings.HasPrefix(value.source(), "require(") {
			name.walk(func(n *node) bool {
				if n.is(roleName) && n.field != "key" && n.field != "right" {
					s.addValue(n, declaration)
				}
				return true
			})
		}
	case name == nil || hasPrefix(value.source(), "require("):
	case value.isKind("class"):
		s.addType(name, value)
	case value.isKind("object") && !s.local:
		s.addValue(name, declaration)
		s.insideType(name.unquoted(), value).visitChildren(value)
	case wrappedFunction(value) != nil:
		s.addFunction(name, declaration, wrappedFunction(value))
	default:
		s.addBinding(name, declaration, value)
	}
}

const functionWrappers = "memo forwardRef useCallback observer cache debounce throttle asyncHandler catchAsync defineEventHandler"

// wrappedFunction is the function in memo(() => ...) and the like, where the result stands for it.
func wrappedFunction(value *node) *node {
	c, ok := callOf(value)
	if !ok || len(c.args) == 0 || !oneOf(c.name, functionWrappers) {
		return nil
	}
	if c.args[0].is(roleLambda) {
		return c.args[0]
	}
	return wrappedFunction(c.args[0])
}

func (s scope) assignECMAScript(n *node) bool {
	left, value := n.child("left"), n.child("right")
	object, name := left.child("object").source(), left.child("property")
	switch {
	case left.source() == "module.exports":
		return s.exportECMAScript("module.exports", n, value)
	case object == "this" && !value.is(roleLambda):
		s.addInstanceField(name, n)
		return false
	case s.local || name == nil:
		return false
	case object == "exports" || object == "module.exports":
		s.bindECMAScript(name, n, value)
	case value.is(roleLambda):
		s.container = lastName(strings.TrimSuffix(object, ".prototype"))
		s.addFunction(name, n, value)
	default:
		return false
	}
	return true
}

// exportECMAScript records a value that is exported without a name of its own.
func (s scope) exportECMAScript(label string, declaration, value *node) bool {
	if value = value.unwrap(); wrappedFunction(value) != nil {
		value = wrappedFunction(value)
	}
	switch {
	case value.is(roleLambda) && value.child("name") != nil:
		s.addFunction(value.child("name"), declaration, value)
	case value.is(roleLambda):
		s.addCallable(Handler, label, value, declaration, value)
	case value.isKind("object"):
		s.holder = value
		s.visitChildren(value)
	default:
		return false
	}
	return true
}

// isECMAScriptIdiom covers functions that only hold a place until another is assigned or passed,
// setters that ignore a value, and constructors whose methods hang on their prototype.
func isECMAScriptIdiom(d *Definition) bool {
	if d.holder.isKind("object") && says(factoryName, nameProse(d.Container)) {
		return true
	}
	if len(d.body.statements()) > 0 || len(d.file.commentsIn(d.body.extent)) > 0 {
		return false
	}
	isProperty := d.outer.isKind("pair", "public_field_definition", "field_definition")
	return words.Holds(d.modifiers(), "let", "set") || isProperty && (len(d.parameters()) == 0 || strings.HasPrefix(d.Name, "#")) ||
		isCapitalised(d.Name) && len(d.file.detachedMembers(d.Name)) > 0
}

func ecmaScriptImports(n *node) []Import {
	if c, ok := callOf(n); ok && (c.callee == "require" || c.callee == "import") && len(c.args) > 0 && c.args[0].is(roleString) {
		var names []string
		if pattern := n.ancestor(func(a *node) bool { return !a.is(roleWrapping) }).child("name"); pattern.isKind("object_pattern") {
			for _, kid := range pattern.kids {
				names = append(names, firstName(kid.text))
			}
		}
		imports := importOf(c.args[0], names...)
		for i := range imports {
			imports[i].Optional = n.up().child("property").source() == "catch"
			imports[i].ReExport = n.up().child("left").source() == "module.exports" || n.up().isKind("spread_element") && hasPrefix(n.up().up().up().source(), "module.exports")
			imports[i].Wildcard = imports[i].ReExport
		}
		return imports
	}
	if !n.isKind("import_statement", "export_statement", "import_require_clause") || n.child("source") == nil {
		return nil
	}
	var names []string
	n.walk(func(d *node) bool {
		if d.isKind("import_specifier", "export_specifier") {
			names = append(names, d.child("name").unquoted())
		} else if d.is(roleName) && d.parent.isKind("import_clause") {
			names = append(names, d.text)
		}
		return true
	})
	isReExport := n.isKind("export_statement")
	takesAll := isReExport && n.ofKind("export_clause") == nil || n.ofKind("import_clause").ofKind("namespace_import") != nil
	return []Import{{Module: n.child("source").unquoted(), Names: names, ReExport: isReExport, Wildcard: takesAll}}
}

func blankECMAScript(d *Definition) string {
	// A condition that the type checker cannot see through keeps the rest of the body reachable.
	const failure = "if (Boolean(1)) throw new Error(" + removed + ");"
	if !d.hasBraces() {
		return "{ " + failure + " return (" + d.body.text + "); }"
	}
	return guarded(d, failure)
}

const scriptLifecycle = "constructor render componentDidMount componentDidUpdate componentWillUnmount componentDidCatch shouldComponentUpdate " +
	"getDerivedStateFromProps getDerivedStateFromError connectedCallback disconnectedCallback attributeChangedCallback toJSON toString " +
	"onModuleInit onModuleDestroy onApplicationBootstrap onApplicationShutdown canActivate intercept"

// conventionalScripts are the files whose exports a framework or tool loads, by name less the extensions.
const conventionalScripts = "page layout route loading error global-error not-found template default middleware proxy instrumentation " +
	"sitemap robots manifest opengraph-image hooks root entry _app _document extension"

func isScriptEntryPoint(d *Definition) bool {
	if d.Container != "" {
		return oneOf(d.Name, scriptLifecycle) || strings.HasPrefix(d.Name, "ng") && isCapitalised(d.Name[len("ng"):])
	}
	if d.holder != nil { // in an object that is exported whole
		return d.holder.up().isKind("export_statement")
	}
	file := "/" + d.file.path
	isFoundByPlace := containsAny(file, "/pages/", "/routes/", "/api/", "/server/plugins/", "/server/middleware/", "/layouts/", "/functions/")
	switch {
	case !isScriptExported(d):
		return false
	case oneOf(stem(file), "middleware hooks"): // any project may have these, and frameworks take only some of their exports
		return isDefaultExport(d) || oneOf(d.Name, "middleware config onRequest handle handleError handleFetch reroute transport init")
	case oneOf(stem(file), conventionalScripts), strings.HasPrefix(stem(file), "+"), containsAny(file, ".config.", "/seeds/"):
		return true
	}
	isScreen := hasPrefix(file, "/app/", "/src/app/") && hasSuffix(file, "x") && isDefaultExport(d) // Expo's router takes every one
	return isScreen || oneOf(d.Name, "handler getServerSideProps getStaticProps getStaticPaths") ||
		isFoundByPlace && (isDefaultExport(d) || oneOf(d.Name, httpVerbs) || oneOf(d.Name, "loader action meta links Route config onRequest"))
}

// scriptExports is what a file exports apart from its declarations.
type scriptExports struct {
	listed    map[string]bool // every name in anything like a list of exports
	byDefault string
	isModule  bool
}

var (
	exportList  = patternOf(`\bexport\s*(?:type\s*)?\{[^{}]*|\bexport\s*(?:default\b|=)[^\n{]*(?:\{[\w$\s,:]*)?|\bexports\b[^\n{]*(?:\{[^{}]*)?`)
	defaultName = patternOf(`\bexport default (?:[\w$.]+\()*([\w$]+)`)
)

func findScriptExports(f *File) scriptExports {
	code := f.bare()
	exports := scriptExports{listed: map[string]bool{}, isModule: words.Holds(code, "export", "exports", "import", "require")}
	for _, list := range exportList().FindAllString(code, -1) {
		for _, name := range identifiers(list) {
			exports.listed[name] = true
		}
	}
	if match := defaultName().FindStringSubmatch(code); match != nil {
		exports.byDefault = match[1]
	}
	return exports
}

func isDefaultExport(d *Definition) bool {
	return words.Holds(d.keywords(), "default") || memo(d.file, findScriptExports).byDefault == d.Name
}

func isScriptExported(d *Definition) bool {
	return d.node.ancestor(func(n *node) bool { return n.isKind("export_statement") }) != nil || words.Holds(d.keywords(), "export", "exports") ||
		memo(d.file, findScriptExports).listed[lastName(d.Name)]
}

// isScriptPrivate leaves out scripts that are no modules, whose names are global.
func isScriptPrivate(d *Definition) bool {
	if d.Container != "" || d.holder != nil || d.outer.up().is(roleCollection) {
		return strings.HasPrefix(d.Name, "#")
	}
	return memo(d.file, findScriptExports).isModule && !isScriptExported(d)
}

func isScriptAnnouncement(d *Definition) bool {
	isAmbient := d.node.ancestor(func(n *node) bool { return n.isKind("ambient_declaration") }) != nil
	return d.node.isKind("function_signature") || isAmbient && d.Container == "" && !d.node.isKind("interface_declaration", "type_alias_declaration") ||
		d.isEmptyVariable(d.node.child("value"))
}

var scriptTests = testSyntax{
	setUp:   "beforeEach beforeAll before",
	mocking: "jest vi sinon td",
	remote: "execSync execFile execFileSync spawn spawnSync fork execa execaSync child_process Bun.spawn Deno.Command fetch axios supertest " +
		"inject app.request page cy browser driver puppeteer chromium WebSocket Worker request",
	standard: "expect assert jest vi console Math JSON Object Array String Number Boolean Date Map Set RegExp Error TypeError Promise " +
		"parseInt parseFloat isNaN NaN Infinity setTimeout encodeURIComponent structuredClone Record toContain toMatch toHaveLength toHaveProperty toMatchObject " +
		"toBeUndefined toBeGreaterThan toBeGreaterThanOrEqual toBeLessThan toBeLessThanOrEqual toBeCloseTo toBeInstanceOf toThrow " +
		"toHaveBeenCalled toHaveBeenCalledWith toHaveBeenCalledTimes",
	libraries: "vitest jest node assert chai bun",
	inert: "vitest @jest node:test node:assert assert chai sinon fast-check @fast-check @testing-library react react-dom vue @vue " +
		"express supertest zod crypto node:crypto uuid",
	globals: "describe it test afterEach afterAll after require isFinite Symbol BigInt URL URLSearchParams Intl Buffer performance " +
		"clearTimeout setInterval clearInterval decodeURIComponent Uint8Array new this await async",
	loaders:        "requireActual importActual glob eval fetch listen",
	catchesFailure: func([]string) bool { return true },
}
