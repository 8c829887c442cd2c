package promise

import (
	"slices"
	"strings"
	"unicode"
)

// route tells a route that the work serves from one that it only calls.
func (c clause) route(at int, named mention) mention {
	r := c.relationOf(at)
	isNamedSo := r.between.has(route) || at+1 < len(c.tokens) && c.tokens[at+1].meaning.has(route)
	if place, isJoined := c.routeDestination(at); isJoined {
		named.Into = place
	}
	switch {
	case !named.Action.IsWork():
	case r.between.has(use|to) && !isNamedSo, at > 0 && c.tokens[at-1].kind == arrowToken, c.isRequest(at), c.isMocked(at):
		named.Action = Use
	case named.Method == "" && !isNamedSo:
		named.Action = Cite
	case c.isWhatOtherWorkIsFor(at):
	case named.Method != "" && (isNamedSo || named.Action == Create || at == 0):
		named.Action = Create
		return named
	}
	named.Strength = Likely
	return named
}

// isRequest tells "the POST /refunds request to the bank" from "POST /refunds request validation".
func (c clause) isRequest(at int) bool {
	rest := c.tokens[at+1:]
	if len(rest) == 0 || !rest[0].meaning.has(use) || rest[0].meaning.has(cite) && !rest[0].meaning.has(filler) {
		return false
	}
	return len(rest) == 1 || rest[1].meaning.has(to|in)
}

// isMocked spots "a mock GET /tides" and "GET /tides to the mock server", but not a route that returns mock data.
func (c clause) isMocked(at int) bool {
	const mostWords = 5
	isMock := func(t token) bool { return t.meaning.has(simulates) && t.meaning.has(skeleton) }
	rest := c.tokens[at+1 : min(len(c.tokens), at+1+mostWords)]
	place := slices.IndexFunc(rest, func(t token) bool { return !t.meaning.has(unit | route) })
	return at > 0 && isMock(c.tokens[at-1]) ||
		place >= 0 && place+1 < len(rest) && rest[place].meaning.has(into) && rest[place+1].meaning.has(article) && slices.ContainsFunc(rest[place:], isMock)
}

// routeDestination reads the place that a route, or a list of them, is added to.
func (c clause) routeDestination(at int) (place string, found bool) {
	for at+1 < len(c.tokens) && (c.tokens[at+1].kind == routeToken || c.tokens[at+1].kind == commaToken || c.tokens[at+1].meaning.has(route|conjunction)) {
		at++
	}
	place, found = c.destination(at)
	// "To cancel an order" gives a purpose, and no place.
	return place, found && (c.tokens[at+2].isMention() || c.tokens[at+2].meaning.has(article|document) || !strings.Contains(place, " ") || unicode.IsUpper(rune(place[0])))
}

// isWhatOtherWorkIsFor tells "a client for the POST /loans endpoint" from "an endpoint for POST /loans".
func (c clause) isWhatOtherWorkIsFor(at int) bool {
	for at--; at > 0 && c.tokens[at].meaning.has(filler|route); {
		at--
	}
	return at > 1 && !c.verbLast && c.tokens[at].meaning.has(in) && c.tokens[at-1].kind == wordToken && !meaningIn(clause{tokens: c.tokens[:at]}).has(route)
}

// makesEndpoint reports whether the title opens by making an endpoint, with or without its path.
func (p *prose) makesEndpoint() bool {
	if len(p.title) == 0 {
		return false
	}
	c := p.title[0]
	at := slices.IndexFunc(c.tokens, func(t token) bool { return t.meaning.has(route) })
	return at >= 0 && c.relationOf(at).verb.has(create) && c.relationOf(at).nearest == 0
}
