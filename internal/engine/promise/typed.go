package promise

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/org/checkpoint-action/internal/repo/filekind"
)

// mentionsAt lists the promises that a token makes, each of its own kind and as
// strong as its clause allows.
func (c clause) mentionsAt(at int) []mention {
	next := c.tokens[at]
	named := next.named
	named.Strength = Firm
	switch {
	case c.namesPackage(at):
		return []mention{{Promise: Promise{Kind: Dependency, Action: Create, Strength: Likely, Name: packageName().FindStringSubmatch(next.text)[1]}}}
	case next.kind == pathToken:
		// A dotted name in plain prose may be a setting or a plug-in.
		if name := named.Target.Path; !next.code && !strings.Contains(name, "/") && strings.Count(name, ".") > 1 && filekind.Of(name) != filekind.Source {
			named.Form = Unmarked
		}
		if named.Form == Unmarked || named.Target.Folder && !next.code && !strings.Contains(named.Target.Path, "/") {
			named.Strength = Likely
		}
		return []mention{named}
	case next.kind == routeToken:
		return []mention{c.route(at, named)}
	case c.namesTestCase(at):
		named.Kind, named.Action, named.Spelling = Test, Create, ""
		return []mention{named}
	case next.kind == symbolToken && strings.Trim(named.Name, "_") != "":
		return c.symbol(at, named)
	}
	return nil
}

var packageName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(@?[a-z][a-z0-9]*(?:[-_./:][a-z0-9]+)*)(?:\[\w+\])?(?: ?[@=^~<>].*)?$`)
})

// namesPackage spots "install `left-pad`" and "add the `left-pad` dependency".
func (c clause) namesPackage(at int) bool {
	next := c.tokens[at]
	isFile := next.kind == pathToken && next.named.Form == Marked
	if !next.code || isFile || !packageName().MatchString(next.text) {
		return false
	}
	r := c.relationOf(at)
	isFollowed := at+1 < len(c.tokens) && c.tokens[at+1].meaning.has(dependency)
	return r.verb.has(create) && r.nearest == 0 && (isFollowed || (r.verb | r.between).has(dependency))
}

func (c clause) symbol(at int, named mention) []mention {
	r := c.relationOf(at)
	// "Add CloudWatch alarms" makes alarms.
	if named.Form == Literal || named.Form == Unmarked && (named.Action != Create && !strings.Contains(named.Name, ".") || c.qualifiesNext(at)) {
		named.Strength = Likely
	}
	if named.Action.TakesAway() {
		named.Kind, named.Everywhere = Removal, r.between.has(every) || c.tokens[len(c.tokens)-1].meaning.has(every)
		return []mention{named}
	}
	named.Spelling = ""
	place, isJoined := c.destination(at)
	isWired := r.verb.has(wire) && r.gap <= 1 && (r.nearest == 0 || r.nearest.has(to) && !r.afterSibling) && named.Action.IsWork()
	isWired = isWired || at == 1 && named.Action == Use && len(c.tokens) > 3 && c.tokens[2].meaning.has(in) && c.tokens[3].isMention() // "Call A from B"
	isWired = isWired || at == 1 && c.tokens[0].meaning.has(unit) && isJoined && named.Action == Work                                  // "Hook A into B"
	isAdded := named.Action == Create && isJoined && !givesPurpose(r.verb, place) && r.gap == 0 && !r.between.has(member) && unicode.IsUpper(rune(named.Name[0])) && hasHumps(named.Name) &&
		!strings.Contains(named.Name, "_")
	if named.Form == Literal || !isWired && !isAdded && named.Action != Use {
		return []mention{named}
	}
	joined := named
	joined.Kind, joined.Action, joined.Into, joined.Strength = Connection, Use, place, Firm
	joined.OnlyAdded = isAdded && !isWired
	joined.EitherWay = isWired && slices.ContainsFunc(c.tokens[at+1:min(len(c.tokens), at+3)], func(t token) bool { return t.text == "to" })
	if !isWired && !isAdded {
		joined.Strength = Likely
	}
	named.Action, named.Strength = Use, Likely
	return []mention{named, joined}
}

// givesPurpose tells "create A to price fares" and "add A to handle retries" from "add A to home page".
func givesPurpose(verb concept, place string) bool {
	first, _, isPhrase := strings.Cut(place, " ")
	return verb.has(english) && !verb.has(adds) || isPhrase && meaningOf(first).has(verbs|use) && !meaningOf(first).has(run)
}

// destination reads the "to the departures page" that follows a mention.
func (c clause) destination(at int) (place string, found bool) {
	const mostWords = 4
	rest := c.tokens[at+1:]
	if len(rest) > 0 && rest[0].meaning.has(unit) && !rest[0].meaning.has(member) {
		rest = rest[1:]
	}
	if len(rest) < 2 || !rest[0].meaning.has(to|into|in) {
		return "", false
	}
	var said []string
	for _, next := range rest[1:] {
		if next.isMention() {
			said = []string{cmp.Or(next.named.Target.Path, next.named.Name)}
			break
		}
		if next.kind != wordToken || next.meaning.has(to|in|cite|conjunction) || len(said) == mostWords {
			break
		}
		if !next.meaning.has(filler) {
			said = append(said, next.text)
		}
	}
	return strings.Join(said, " "), rest[0].meaning.has(into) && len(said) > 0
}
