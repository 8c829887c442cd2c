package promise

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/org/checkpoint-action/internal/engine/source/target"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/filekind"
)

var (
	// signature matches code that starts with a name, such as "fn parse(text)".
	signature = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:pub|export|async|static|public|private|suspend|expect|actual|data|sealed|abstract|new|await|` +
			`func|fn|fun|def|function|class|struct|interface|type|enum|trait|object|record|const|val) )*` +
			`[@<.]?([A-Za-z_$][\w$]*(?:(?:\.|::|#|->)[A-Za-z_$][\w$]*)*)[?!]?(?:$|[(<{\[>]| ?[={]|: | ?/>)`)
	})
	identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*$`) })
	routeText  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(GET|POST|PUT|PATCH|DELETE)(?:/(?:GET|POST|PUT|PATCH|DELETE))*\*{0,2} +` + "`?" + `)?(/[\w{}:<>\[\]$*./-]*[\w}>\]*])(?:\?[\w=&{}.%-]*)?`)
	})
	// withArity matches the "Loans.renew/2" and "late_fee/1" of Elixir and Erlang, and not "http/2".
	withArity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^((?:(?:[A-Z]\w*\.)+|[a-z]+_)[a-z]\w*[?!]?)/\d$`) })
	// callWithText matches a call as far as its first argument is spelled out, as in `get("/old/…")`.
	callWithText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.]+\(["'][\w/:-]*\w`) })
	literal      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:--[a-z][\w-]+|/?[a-z]\w+(?:[-/]\w+)+$)`) })
)

// keywords stand in backticks without being anybody's work.
var keywords = strings.Fields(`true false null nil none undefined void any string str int bool boolean number float list dict error
	self this async await const let var return if else for while try catch main id ok public private protected static date`)

// productNames have humps, and often stand before a word like "interface".
var productNames = strings.Fields(`TypeScript JavaScript GraphQL PostgreSQL MySQL SQLite MongoDB DynamoDB IndexedDB SwiftUI SwiftData
	WebSocket OAuth OAuth2 GitHub GitLab OpenAI OpenAPI FastAPI NestJS NextAuth PowerShell ESLint iOS macOS iPhone iPad gRPC tRPC`)

// spanTokens reads what stands between backticks.
func spanTokens(span string) []token {
	if match := withArity().FindStringSubmatch(span); match != nil {
		span = match[1] + "()"
	}
	if tokens := pathTokens(span, true); tokens != nil {
		return tokens
	}
	if next, length := routeAt(span); length == len(span) && length > 0 || next.named.Method != "" {
		return []token{next}
	}
	if match := signature().FindStringSubmatch(span); match != nil && len(strings.Trim(match[1], "$0123456789")) > 0 && len(match[1]) > 1 && !isKeyword(match[1], span) {
		name := strings.NewReplacer("::", ".", "#", ".", "->", ".").Replace(match[1])
		symbol := symbolOf(name, Marked)
		if symbol.named.Spelling = match[1]; strings.HasPrefix(span, "new ") {
			symbol.named.Spelling = "new " + match[1]
		} else if strings.HasPrefix(span, "."+match[1]+"(") {
			symbol.named.Spelling = "." + match[1] + "("
		} else if call := callWithText().FindString(span); call != "" {
			symbol.named.Spelling = call
		}
		return []token{symbol}
	}
	if text := literal().FindString(span); text != "" {
		return []token{symbolOf(text, Literal)}
	}
	return []token{{}}
}

// isKeyword tells `dict` from the method `.dict()`.
func isKeyword(name, span string) bool {
	return slices.Contains(keywords, strings.ToLower(name)) && !strings.HasPrefix(span, "."+name+"(") || words.Holds(httpMethods, name)
}

const httpMethods = "GET POST PUT PATCH DELETE"

func symbolOf(name string, form Form) token {
	return token{kind: symbolToken, named: mention{Promise: Promise{Kind: Symbol, Name: name, Form: form}}}
}

// routeAt reads the "POST /loans/{id}" or "/loans" that opens the text, if one does.
func routeAt(text string) (next token, length int) {
	if text == "" || !strings.ContainsRune("GPD/", rune(text[0])) {
		return token{}, 0
	}
	match := routeText().FindStringSubmatch(text[:min(len(text), longestSpan)])
	if match == nil {
		return token{}, 0
	}
	if length = len(match[0]); strings.Contains(match[0], "`") && strings.HasPrefix(text[length:], "`") {
		length++
	}
	return token{kind: routeToken, named: mention{Promise: Promise{Kind: Route, Method: match[1], Name: match[2]}}}, length
}

// bareTokens reads a run of characters outside backticks, which rest follows.
// The length is 0 where the run names nothing.
func bareTokens(run, rest string) (tokens []token, length int) {
	if strings.Contains(run, "://") || len(run) >= longestSpan {
		return nil, len(run)
	}
	if label, after, ok := strings.Cut(run, ":"); ok && after != "" && meaningOf(strings.Trim(label, "*_")) != 0 {
		return nil, 0 // "Files:a.py" is a word and then a path
	}
	text, length := trimRun(run)
	// In "JSON/文本" the slash joins two words.
	if first, _ := utf8.DecodeRuneInString(rest); text == "" || strings.Index(text, "/") == len(text)-1 && unicode.IsLetter(first) && text != strings.ToLower(text) {
		return nil, 0
	}
	if strings.ContainsAny(text, `./\`) || filekind.Of(text) == filekind.Support {
		if tokens = pathTokens(text, false); tokens != nil {
			return tokens, length
		}
		if next, length := routeAt(run); length > 0 && filekind.Of(text) == filekind.Unknown {
			return []token{next}, length
		}
		if target.IsMember(text) && identifier().MatchString(text) && !strings.HasPrefix(rest, "(") {
			return []token{symbolOf(text, Unmarked)}, length
		}
		if strings.HasPrefix(text, "/") || filekind.Of(text) != filekind.Unknown && !strings.HasPrefix(rest, "(") {
			return []token{{}}, length // a route or a product
		}
	}
	isCall := strings.HasPrefix(rest, "()")
	if (isCall || hasHumps(text) && !slices.Contains(productNames, text)) && identifier().MatchString(text) {
		form := Unmarked
		if isCall {
			form, length = Marked, len(run)+len("()")
		}
		return []token{symbolOf(strings.ReplaceAll(text, "::", "."), form)}, length
	}
	return nil, 0
}

// trimRun takes off the emphasis and punctuation that cling to a name, and says
// where in the run the name ends.
func trimRun(run string) (text string, end int) {
	text = strings.TrimRight(run, ".:*…")
	if trimmed := strings.TrimRight(text, "_."); filekind.Of(trimmed) != filekind.Unknown {
		text = trimmed
	}
	if strings.HasSuffix(text, "/") && strings.HasPrefix(run[len(text):], "*") {
		text += "*"
	}
	end = len(text)
	if !strings.HasPrefix(text, "*.") && !strings.HasPrefix(text, "**/") {
		text = strings.TrimLeft(text, "*")
	}
	for _, pair := range []string{"[]", "<>"} {
		if len(text) > 0 && text[0] == pair[0] && !strings.Contains(text[:len(text)-1], pair[1:]) {
			text = strings.TrimSuffix(text[1:], pair[1:])
		}
	}
	return text, end
}

// hasHumps reports whether a word is written as only identifiers and products
// are: in camel case, or with underscores inside.
func hasHumps(word string) bool {
	if strings.Contains(strings.Trim(word, "_"), "_") {
		return true
	}
	for i := 1; i < len(word)-1; i++ {
		before, here, after := rune(word[i-1]), rune(word[i]), rune(word[i+1])
		if unicode.IsUpper(here) && (unicode.IsLower(before) || unicode.IsUpper(before) && unicode.IsLower(after) && len(word)-i > 3) {
			return true
		}
	}
	return false
}

func pathTokens(text string, inBackticks bool) []token {
	var tokens []token
	for _, reference := range expand(text) {
		// "…/domain/Loan.java" and "@/lib/api.ts" give the end of a path.
		for _, elision := range []string{"…/", ".../", "@/"} {
			reference = strings.TrimPrefix(reference, elision)
		}
		shape := target.ShapeOf(reference)
		if path.IsAbs(reference) && strings.Count(reference, "/") > 4 || strings.Index(reference, `:\`) == 1 {
			continue // a place on somebody's machine
		}
		if len(reference) > 1 && reference[0] == '.' && unicode.IsDigit(rune(reference[1])) {
			continue // the end of a version number
		}
		// In "React/Next.js" the slash joins two products.
		if shape == target.NotAPath || !inBackticks && strings.HasSuffix(reference, ".js") && target.ShapeOf(path.Base(reference)) == target.NotAPath {
			continue
		}
		if shape == target.Possible && !inBackticks && (isWordPair(reference) || unicode.IsUpper(rune(reference[0])) || meaningOf(strings.ToLower(reference)) != 0) {
			continue // "Create/update", "N/A"
		}
		named := Promise{Kind: File, Target: target.Parse(reference)}
		if !named.Target.Folder && filekind.Of(named.Target.Path) == filekind.Unknown {
			named.Form = Unmarked
		}
		tokens = append(tokens, token{kind: pathToken, named: mention{Promise: named}})
	}
	return tokens
}

// isWordPair spots "store/retrieve", where a folder's name would be longer or have a second slash.
func isWordPair(text string) bool {
	first, second, _ := strings.Cut(text, "/")
	return meaningOf(first).has(verbs) || meaningOf(second).has(verbs)
}

// expand writes out the short forms of several files: "src/{a,b}.ts", "a.py/b.py".
func expand(text string) []string {
	const most = 20
	before, rest, _ := strings.Cut(text, "{")
	list, after, closed := strings.Cut(rest, "}")
	if choices := strings.Split(list, ","); closed && len(choices) > 1 && len(choices) <= most && strings.ContainsAny(before, "/.") {
		for i, choice := range choices {
			choices[i] = before + strings.TrimSpace(choice) + after
		}
		return choices
	}
	if first, second, ok := strings.Cut(text, "/"); ok && filekind.Of(first) == filekind.Source && filekind.Of(second) == filekind.Source && !strings.Contains(second, "/") {
		return []string{first, second}
	}
	return []string{text}
}
