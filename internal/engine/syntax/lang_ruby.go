package syntax

import (
	"path"
	"strings"

	"github.com/smacker/go-tree-sitter/ruby"

	"github.com/org/checkpoint-action/internal/engine/words"
)

var langRuby = language{
	name:         "Ruby",
	extensions:   []string{".rb", ".rake"},
	interpreters: []string{"ruby"},
	grammar:      ruby.GetLanguage,
	roles: &roleTable{
		roleIgnored:    "heredoc_content heredoc_end",
		roleName:       "constant instance_variable",
		roleLiteral:    "simple_symbol hash_key_symbol string_array symbol_array",
		roleString:     "heredoc_body",
		roleCollection: "hash",
		roleOperator:   "binary unary",
		roleMember:     "scope_resolution",
		roleLambda:     "block do_block",
		roleWrapping:   "interpolation",
		roleBlock:      "body_statement block_body then parenthesized_statements",
		roleReturn:     "return",
		roleIf:         "if elsif if_modifier conditional",
		roleCase:       "when",
		roleFunction:   "method singleton_method",
		roleType:       "class module",
		roleParameters: "method_parameters block_parameters",
	},
	overflows: func(src string) bool { return opensTooManyHeredocs(src, "~-") },
	refine:    refineRuby,
	declare:   declareRuby,
	idiom:     isRailsAction,
	imports:   rubyImports,
	test: func(d *Definition, _ *testCase) bool {
		return strings.HasPrefix(d.Name, "test_") && d.file.inTests
	},
	lexicon: &lexicon{
		comments:     []delimiters{hashComment},
		hashAnywhere: true,
		quotes:       []quote{doubleQuote.spanningLines().with("#{"), singleQuote},
		triggers:     "/<%=$",
		special:      scanRuby,
	},
	importSyntax: importsLike("require", `require(?:_relative)?[ (]*["'] *["']\)?`, renamesWithAs),
	call:         rubyCall,
	entryPoint:   isRubyEntryPoint,
	private:      isRubyPrivate,
	supertypes:   rubySupertypes,
	resolve:      resolveRuby,
	tests: &testSyntax{
		setUp:     "before setup let subject",
		mocking:   "allow allow_any_instance_of double instance_double class_double receive have_received stub_const",
		remote:    "system Open3 visit get post put patch delete",
		standard:  "expect to eq be double size length",
		libraries: "minitest rspec",
		openTypes: true,
		// A rescue without a type takes only standard errors, which a failed assertion is not.
		catchesFailure: func(types []string) bool {
			return len(types) > 0 && catchesAnyOf("Exception Assertion ExpectationNotMetError AssertionFailedError")(types)
		},
	},
	routes:       &rubyRoutes,
	bareReads:    true,
	testFolders:  "spec",
	blank:        blankRuby,
	constructors: []string{"initialize"},
	specs:        true,
	implicitSelf: true,
}

func refineRuby(n *node) {
	switch {
	case n.kind == "call" && n.kid(0).source() == "raise":
		n.role = roleThrow
	case n.kind == "assignment" && n.kid(0).isKind("identifier"):
		n.role = roleLocal
	case n.is(roleBlock):
		for _, statement := range n.kids {
			if statement.isKind("identifier") && oneOf(statement.text, "skip pending fail flunk pass") {
				statement.role = roleCall
			}
		}
	case n.is(roleFunction) && n.child("body") == nil && strings.HasSuffix(n.text, "end"):
		// The grammar gives an empty method no body, as if it were only declared.
		n.adopt(append(n.kids, blockOf(n, nil))...)
	}
}

func declareRuby(s scope, n *node) bool {
	left := n.child("left")
	c, isCall := callOf(n)
	switch {
	case n.kind == "assignment" && left.isKind("constant"):
		s.addValue(left, n)
	case n.kind == "assignment" && left.isKind("instance_variable"):
		s.addInstanceField(left, n)
	case isCall && c.isBare() && oneOf(c.name, "attr_reader attr_writer attr_accessor"):
		for _, name := range c.args {
			s.addValue(name, n)
		}
	case isCall && c.isBare() && len(c.args) > 0 && oneOf(c.name, "scope has_many has_one belongs_to define_method alias_method enum attribute"):
		if c.args[0].isKind("simple_symbol") {
			s.addValue(c.args[0], n)
		}
	case isCall && oneOf(c.callee, "get post put patch delete"):
		return s.addHandler(n)
	default:
		return false
	}
	return true
}

// isRailsAction covers controller actions that only render their template.
func isRailsAction(d *Definition) bool {
	return strings.HasSuffix(d.Container, "Controller") && len(d.body.kids) == 0 && len(d.comments()) <= 1 && !oneOf(d.Name, "create update destroy")
}

func rubyImports(n *node) []Import {
	if c, ok := callOf(n); ok && c.isBare() && oneOf(c.name, "require require_relative load") && len(c.args) == 1 && c.args[0].is(roleString) {
		imports := importOf(c.args[0])
		if c.name == "require_relative" && imports != nil {
			imports[0].form = fileImport
		}
		return imports
	}
	return nil
}

func blankRuby(d *Definition) string {
	const failure = "raise(NotImplementedError, " + removed + ")"
	if d.body.text == "" {
		return indented(d, failure+"; ")
	}
	return indented(d, failure)
}

func scanRuby(s *scanner, i int) int {
	switch rest := s.src[i:]; {
	case rest[0] == '/':
		return s.regex(i)
	case hasPrefix(rest, `$"`, "$'"):
		return i + 2
	case hasPrefix(rest, "<<~", "<<-"):
		return s.heredoc(i, i+len("<<~"), "#{")
	case strings.HasPrefix(rest, "<<") && isCapitalised(strings.TrimLeft(rest[2:min(len(rest), 4)], `"'`)):
		return s.heredoc(i, i+len("<<"), "#{")
	case strings.HasPrefix(rest, "=begin") && startsLine(s.src, i):
		end := delimiters{"=begin", "\n=end"}.end(s.src, i)
		s.emit(Remark, i, end)
		return end
	case rest[0] == '%' && len(rest) > 2 && strings.IndexByte("qQrw", rest[1]) >= 0 && strings.IndexByte("([{<|!/", rest[2]) >= 0:
		return s.quoted(&quote{close: string(closerOf(rest[2])), long: true, hole: "#{"}, i+3)
	}
	return i
}

func rubyCall(n *node, found *Call) {
	switch {
	case found.Name == "new" && isCapitalised(found.Qualifier):
		found.Name, found.Qualifier, found.Constructs = found.Qualifier, "", true
	case n.isKind("identifier") && n.parent.is(roleBlock) && !isRubyVariable(n):
		found.Name = n.text
	case found.Name != "" && n.child("method") != nil:
		found.Name = n.child("method").text // with its ? or !
	}
}

// isRubyVariable reports whether a bare name has been seen before in its method, and so is likely no call.
func isRubyVariable(name *node) bool {
	method := name.ancestor(func(n *node) bool { return n.is(roleFunction) })
	return method != nil && words.Holds(method.text[:min(name.start-method.start, maxHeadingBytes)], name.text)
}

// isRubyEntryPoint covers the interpreter's hooks, and what Rails finds by folder.
func isRubyEntryPoint(d *Definition) bool {
	isFoundByPlace := containsAny("/"+d.file.path, "/controllers/", "/jobs/", "/mailers/", "/channels/", "/policies/", "/config/")
	return oneOf(d.Name, "initialize method_missing respond_to_missing? included extended inherited perform to_s to_param as_json each") ||
		isFoundByPlace && !d.IsPrivate()
}

func isRubyPrivate(d *Definition) bool {
	if c, ok := callOf(d.node.up().up()); ok && c.callee == "private" {
		return true
	}
	return d.node.isKind("method") && memo(d.file, findRubyPrivates)[d.node.start]
}

// rubyPrivates holds the offsets of the statements that follow a bare "private".
type rubyPrivates map[int]bool

func findRubyPrivates(f *File) rubyPrivates {
	privates := rubyPrivates{}
	f.walk(func(n *node) bool {
		isPrivate := false
		for _, statement := range n.kids {
			if n.is(roleBlock) && oneOf(statement.text[:min(len(statement.text), maxLabelBytes)], "private public protected") {
				isPrivate = statement.text == "private"
			} else if isPrivate {
				privates[statement.start] = true
			}
		}
		return !n.is(roleFunction)
	})
	return privates
}

func rubySupertypes(d *Definition) []string {
	names := typeNames(d.node.child("superclass").source(), "([")
	for _, statement := range bodyOf(d.node).children() {
		if c, ok := callOf(statement); ok && oneOf(c.callee, "include prepend") {
			names = append(names, typeNames(c.arguments.source(), "(")...)
		}
	}
	return names
}

func resolveRuby(r resolver, imported Import) (Origin, []string) {
	module := strings.TrimSuffix(imported.Module, ".rb")
	if imported.form == fileImport {
		base := path.Join(path.Dir(r.from), module)
		if file := r.firstFile(base, ".rb"); file != "" {
			return inside(file)
		}
		return nowhere(base + ".rb")
	}
	for _, folder := range foldersAbove(r.from) {
		if file := r.firstFile(folder, "/lib/"+module+".rb", "/spec/"+module+".rb", "/test/"+module+".rb"); file != "" {
			return inside(file)
		}
	}
	if strings.HasPrefix(module, ".") {
		return Uncertain, nil
	}
	return Outside, nil
}
