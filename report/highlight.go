package report

import (
	"html/template"
	"path"
	"slices"
	"strings"
	"unicode"
)

// An excerpt is a few lines from the middle of a file, so it is coloured by its
// words alone. A library of full lexers would do little better on a fragment,
// and would load them all each time the program starts.

// language is how much of a language's spelling the colouring needs.
type language struct {
	// name is the word for it after a Markdown fence.
	name       string
	extensions string
	syntax
}

type syntax struct {
	lineComments []string
	// spans are the comments and strings, longest opening first.
	spans []span
}

type span struct {
	open, close, class string
	multiline          bool
}

var (
	blockComment = span{"/*", "*/", "comment", true}
	doubleQuoted = span{`"`, `"`, "string", false}
	singleQuoted = span{"'", "'", "string", false}
	tripleQuoted = span{`"""`, `"""`, "string", true}

	cSyntax      = syntax{[]string{"//"}, []span{blockComment, tripleQuoted, doubleQuoted, singleQuoted}}
	scriptSyntax = syntax{[]string{"//"}, []span{blockComment, {"`", "`", "string", true}, doubleQuoted, singleQuoted}}
	hashSyntax   = syntax{[]string{"#"}, []span{tripleQuoted, {"'''", "'''", "string", true}, doubleQuoted, singleQuoted}}
)

var languages = []language{
	{"python", ".py .pyi", hashSyntax},
	{"ruby", ".rb .rake", hashSyntax},
	{"shell", ".sh .bash .zsh", hashSyntax},
	{"javascript", ".js .jsx .mjs .cjs", scriptSyntax},
	{"typescript", ".ts .tsx .mts .cts", scriptSyntax},
	{"go", ".go", scriptSyntax},
	{"rust", ".rs", syntax{[]string{"//"}, []span{blockComment, doubleQuoted}}},
	{"java", ".java", cSyntax},
	{"csharp", ".cs", cSyntax},
	{"kotlin", ".kt .kts", cSyntax},
	{"swift", ".swift", cSyntax},
	{"scala", ".scala", cSyntax},
	{"dart", ".dart", cSyntax},
	{"c", ".c .h", cSyntax},
	{"cpp", ".cc .cpp .cxx .hh .hpp", cSyntax},
	{"php", ".php", syntax{[]string{"//", "#"}, cSyntax.spans}},
	{"sql", ".sql", syntax{[]string{"--"}, cSyntax.spans}},
	{"json", ".json", cSyntax},
	{"toml", ".toml", hashSyntax},
	{"yaml", ".yaml .yml", hashSyntax},
}

// keywords leaves out the ones that are common names in another language.
const keywords = " abstract and as assert async await break case catch chan class const continue def defer del do elif else " +
	"elsif end enum esac except export extends false False fi final finally fn for foreach from fun func " +
	"function go guard if impl implements import in instanceof interface is lambda let module mut namespace " +
	"new nil None not null or override package pass private protected pub public raise range readonly rescue " +
	"return self static struct super switch then this throw throws trait true True try type typeof undefined " +
	"unless use using val var void when while with yield "

func languageOf(file string) language {
	extension := strings.ToLower(path.Ext(file))
	for _, l := range languages {
		if slices.Contains(strings.Fields(l.extensions), extension) {
			return l
		}
	}
	return language{name: "text"}
}

// highlight gives the HTML of each line of code.
func (l language) highlight(lines []string) []template.HTML {
	var out strings.Builder
	for rest := strings.Join(lines, "\n"); rest != ""; {
		size, class := l.token(rest)
		text := template.HTMLEscapeString(rest[:size])
		if class != "" {
			open := `<span class="` + class + `">`
			text = open + strings.ReplaceAll(text, "\n", "</span>\n"+open) + "</span>"
		}
		out.WriteString(text)
		rest = rest[size:]
	}
	var html []template.HTML
	for line := range strings.SplitSeq(out.String(), "\n") {
		html = append(html, template.HTML(line))
	}
	return html
}

// token gives the length and the class of the token that code starts with.
func (l language) token(code string) (size int, class string) {
	if l.spans == nil {
		return len(code), ""
	}
	for _, mark := range l.lineComments {
		if strings.HasPrefix(code, mark) {
			return lengthUntil(code, func(r rune) bool { return r == '\n' }), "comment"
		}
	}
	for _, s := range l.spans {
		if size := s.length(code); size > 0 {
			return size, s.class
		}
	}
	size = lengthUntil(code, func(r rune) bool {
		return r != '_' && r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	switch {
	case size == 0:
		return 1, ""
	case unicode.IsDigit(rune(code[0])):
		return size, "literal"
	case strings.Contains(keywords, " "+code[:size]+" "):
		return size, "keyword"
	case strings.HasPrefix(code[size:], "("):
		return size, "call"
	}
	return size, ""
}

// length is that of the span that code starts with, or 0. A span that does not
// close is none: its opening may well be the end of one that began earlier.
func (s span) length(code string) int {
	if !strings.HasPrefix(code, s.open) {
		return 0
	}
	for i := len(s.open); i < len(code) && (s.multiline || code[i] != '\n'); i++ {
		if strings.HasPrefix(code[i:], s.close) {
			return i + len(s.close)
		}
		if code[i] == '\\' {
			i++
		}
	}
	return 0
}

func lengthUntil(text string, stop func(rune) bool) int {
	if i := strings.IndexFunc(text, stop); i >= 0 {
		return i
	}
	return len(text)
}
