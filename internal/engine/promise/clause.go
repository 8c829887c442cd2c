package promise

import (
	"slices"
	"strings"
	"unicode"

	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/filekind"
)

// reach is how many tokens away a verb can stand from what it governs. The
// bound keeps reading linear.
const reach = 60

// grammar is the concepts that join or end a phrase, or that say what sort of thing its name is.
const grammar = verbs | cite | substitute | negate | to | in | within | or | conjunction | optional | filler | unit | member | route | dependency | dropped

// clause is the tokens between two breaks.
type clause struct {
	tokens []token
	// verbLast is set for Japanese and Korean, where a verb follows its object.
	verbLast bool
}

func isVerbLast(text string) bool {
	return strings.ContainsFunc(text, func(char rune) bool {
		return char >= 0x1100 && unicode.In(char, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
	})
}

// relation is how a mention stands to the verb that governs it.
type relation struct {
	verb concept
	// nearest is the preposition or citing word closest to the mention, and
	// between all that the words up to the verb mean.
	nearest, between concept
	// gap counts the words in between that are no fillers.
	gap int
	// afterSibling is set where another mention and a preposition come first.
	afterSibling bool
	afterComma   bool
	// pastSymbol is set where a symbol stands between the mention and the verb.
	pastSymbol bool
	// modified is set where the verb is part of a longer phrase: "soft delete".
	modified bool
	// verbFollows is set where the verb comes after the mention.
	verbFollows bool
}

// look walks from a mention towards its verb. It steps over whole brackets, and
// out of the one that the mention stands in.
func (c clause) look(from, step int) relation {
	found := relation{verbFollows: step > 0}
	depth := 0
	for i := from + step; i >= 0 && i < len(c.tokens) && (i-from)*step <= reach; i += step {
		next := &c.tokens[i]
		switch {
		case next.kind == openToken:
			depth = max(0, depth+step)
		case next.kind == closeToken:
			depth = max(0, depth-step)
		case depth > 0:
		case next.isMention():
			found.afterSibling = found.afterSibling || found.nearest != 0
			found.pastSymbol = found.pastSymbol || next.kind == symbolToken
		case next.kind != wordToken:
			found.afterComma = true
		case next.meaning.has(verbs) && (step > 0 || c.actsAsVerb(i)):
			found.verb, found.modified = next.meaning, step < 0 && c.isModified(i)
			if beyond := i + step; beyond >= 0 && beyond < len(c.tokens) && c.tokens[beyond].meaning.has(negate) {
				found.verb = run // "do not add" claims no more than "look at"
			}
			return found
		default:
			if found.between |= next.meaning; found.nearest == 0 {
				found.nearest = next.meaning & (cite | in | to | negate)
			}
			if !next.meaning.has(filler | unit) {
				found.gap++
			}
		}
	}
	return found
}

func (c clause) isModified(verb int) bool {
	if verb > 1 && c.tokens[verb-1].meaning.has(conjunction) {
		return c.tokens[verb-2].meaning.has(verbs) // "add and remove"
	}
	return verb > 0 && c.tokens[verb-1].kind == wordToken && !c.tokens[verb-1].meaning.has(conjunction)
}

// actsAsVerb tells "delete the file" from "add the delete button". Most verbs
// that claim nothing are nouns too ("search", "review"), so those must open
// their part of the clause.
func (c clause) actsAsVerb(at int) bool {
	meaning := c.tokens[at].meaning
	if meaning.has(run) && c.isSubject(at) {
		return false
	}
	if meaning.has(run|check) && at > 0 {
		before := c.tokens[at-1]
		return before.meaning.has(negate) || (before.kind == commaToken || before.meaning.has(conjunction)) && meaning.has(check) ||
			before.meaning.has(conjunction) && c.tokens[0].meaning.has(verbs) && at+1 < len(c.tokens) && c.tokens[at+1].kind != wordToken
	}
	for i := at - 1; i >= max(0, at-reach); i-- {
		switch before := &c.tokens[i]; {
		case before.meaning.has(conjunction) && i > 1 && c.tokens[i-1].meaning.has(verbs) && c.tokens[i-2].meaning.has(verbs|article) &&
			at+1 < len(c.tokens) && !c.tokens[at+1].isMention() && !c.tokens[at+1].meaning.has(article):
			return false // "add edit and delete buttons"
		case before.kind == commaToken || before.kind == openToken || before.meaning.has(or|negate|conjunction):
			return true
		case before.meaning.has(verbs):
			return before.meaning.has(create|change) && meaning.has(create)
		}
	}
	return true
}

// isSubject reports whether a word such as "audit" or "search" names what is
// made: a noun for code follows it, or the file that the clause names has it.
func (c clause) isSubject(at int) bool {
	if at+1 == len(c.tokens) || c.tokens[at+1].kind != wordToken || c.tokens[at+1].meaning.has(article|every|in|ritual|test) {
		return false
	}
	word := words.Stem(strings.ToLower(c.tokens[at].text))
	return c.besideUnit(at) || slices.ContainsFunc(c.tokens[at+1:min(len(c.tokens), at+reach)], func(t token) bool {
		return t.kind == pathToken && filekind.IsCode(t.named.Target.Path) && slices.Contains(words.Stems(t.named.Target.Path), word)
	})
}

func (c clause) relationOf(at int) relation {
	step := -1
	if c.verbLast {
		step = 1
	}
	found := c.look(at, step)
	if found.verb == 0 {
		// The other order is taken only close by: "old.py removed", "a.py löschen".
		if other := c.look(at, -step); other.verb != 0 && (c.verbLast || other.gap <= 2 && !other.verb.has(run|check) && !other.afterComma) {
			other.gap, other.between = other.gap+found.gap, other.between|found.between
			other.nearest = (other.nearest &^ cite) | found.nearest
			return other
		}
	}
	return found
}

func (c clause) actionOf(at int) Action {
	r, isPath := c.relationOf(at), c.tokens[at].kind == pathToken
	switch {
	case c.follows(at, substitute):
		return Substitute
	case !isPath && !c.tokens[at].quoted && c.follows(at, use) && !r.between.has(negate) && !r.verb.has(run|remove):
		return Use
	case c.tokens[at].quoted || r.between.has(negate) && !r.nearest.has(in) || r.verb.has(run):
		return Cite
	case r.verb.has(remove) && isPath && at+1 < len(c.tokens) && c.tokens[at+1].meaning.has(within):
		return Trim
	case r.verb.has(remove) && isPath && r.nearest == 0 && !r.verbFollows && c.onlyUnlists(at):
		return Cite
	case r.verb.has(remove):
		return removal(r, isPath, !r.verbFollows && c.qualifiesNext(at))
	case r.verb.has(rename | move | replace):
		return c.transfer(at, r, isPath)
	case r.nearest.has(cite) && r.nearest.has(in):
		return Check // "from" may say where the work is, or where its input is
	case r.nearest.has(cite):
		return Cite
	case r.verb.has(check) || r.between.has(negate):
		return Check
	case r.verb.has(create) && r.nearest == 0 && r.gap <= 2:
		return Create
	}
	return Work
}

// follows reports whether a phrase of that meaning stands before a token, with nothing but fillers between.
func (c clause) follows(at int, meaning concept) bool {
	step := -1
	if c.verbLast {
		step = 1
	}
	for i := at + step; i >= 0 && i < len(c.tokens) && (i-at)*step <= reach; i += step {
		if c.tokens[i].meaning.has(meaning) {
			return true
		} else if !c.tokens[i].meaning.has(filler) {
			break
		}
	}
	return false
}

// qualifiesNext tells "remove a.json handling" from "remove a.json".
func (c clause) qualifiesNext(at int) bool {
	return at+1 < len(c.tokens) && c.tokens[at+1].kind == wordToken && !c.tokens[at+1].meaning.has(grammar)
}

func removal(r relation, isPath, qualifiesNext bool) Action {
	switch {
	case qualifiesNext:
		return Former
	case r.nearest == 0 && isPath && (r.pastSymbol || r.between.has(unit)):
		return Shrink // "remove the helper a.py" may mean one that is in a.py
	case r.nearest == 0 && r.gap == 0 && !r.modified && !r.verb.has(change): // "clean up" is both
		return Remove
	case r.nearest == 0 || !isPath:
		return Shrink
	case r.nearest.has(to):
		return Cite // what took its place
	}
	return Trim
}

// transfer reads "rename A to B", "move f from A into B", "replace A with B".
func (c clause) transfer(at int, r relation, isPath bool) Action {
	later := c.tokens[at+1 : min(len(c.tokens), at+reach)]
	hasSuccessor := slices.ContainsFunc(later, func(next token) bool { return next.kind == c.tokens[at].kind })
	isNew := r.between.has(to) || r.afterSibling && r.nearest.has(in) && r.verb.has(rename) && !hasSuccessor
	if r.verbFollows {
		isNew = !hasSuccessor
	}
	switch {
	case !isPath && !isNew && r.between.has(every) && r.gap == 0 && (hasSuccessor || r.verb.has(replace)):
		return Remove
	case isNew || !isPath && (r.verb.has(move) || at > 0 && c.tokens[at-1].text == "in"):
		return Work
	case isPath && r.nearest.has(in) && !r.nearest.has(cite) && !r.verbFollows:
		return Trim
	case !isPath && r.verb.has(replace|rename) && r.nearest == 0 && r.gap == 0 && hasSuccessor && !r.verbFollows:
		return Remove
	case isPath && r.verb.has(rename) && r.gap == 0 && hasSuccessor && !r.verbFollows:
		return Remove
	}
	return Former
}

// read gives each mention of the clause its action.
func (c clause) read(choices *int) {
	var meanings concept
	for i := range c.tokens {
		c.settleNo(i)
		c.settleSwap(i)
		meanings |= c.tokens[i].meaning
	}
	if c.isConditional() {
		meanings |= optional
	}
	previous := -1
	for i := range c.tokens {
		current := &c.tokens[i]
		if !current.isMention() {
			continue
		}
		mention := &current.named
		mention.Action, mention.optional = c.actionOf(i), meanings.has(optional) || c.tokens[0].meaning.has(or)
		if current.kind == symbolToken && mention.Form == Unmarked && c.besideUnit(i) {
			mention.Form = Marked
		}
		if previous >= 0 {
			c.join(previous, i, choices)
		}
		if i+1 < len(c.tokens) && c.tokens[i+1].meaning.has(or) && mention.Choice == 0 {
			mention.optional = true // until the alternative turns out to be named too
		}
		previous = i
	}
}

// isConditional spots "if live updates are needed".
func (c clause) isConditional() bool {
	last := len(c.tokens) - 1
	return c.tokens[last].meaning.has(needed) && meaningIn(clause{tokens: c.tokens[:last]}).has(condition)
}

func (c clause) besideUnit(at int) bool {
	return at+1 < len(c.tokens) && c.tokens[at+1].meaning.has(unit)
}

// join reads what stands between two mentions: an arrow, "and" or "or".
func (c clause) join(first, second int, choices *int) {
	const widest = 4
	a, b := &c.tokens[first].named, &c.tokens[second].named
	between := c.tokens[first+1 : second]
	switch {
	case len(between) == 1 && between[0].kind == arrowToken && c.tokens[first].kind == c.tokens[second].kind:
		if a.Action != Remove && a.Action != Cite {
			a.Action = Former
		}
		if b.Action != Cite {
			b.Action = Work
		}
	case c.tokens[first].kind == c.tokens[second].kind && len(between) > 0 &&
		!slices.ContainsFunc(between, func(t token) bool { return t.kind != commaToken && !t.meaning.has(conjunction) || t.meaning.has(or) }):
		a.listed, b.listed = true, true
	case len(between) <= widest && slices.ContainsFunc(between, func(t token) bool { return t.meaning.has(or) }):
		if a.Choice == 0 {
			*choices++
			a.Choice = *choices
		}
		a.optional, b.Choice = b.optional, a.Choice
	}
}

// settleNo picks the meaning of "no", which denies in English and says where in
// Portuguese: "criar o modelo no src/loan.py".
func (c clause) settleNo(at int) {
	word := &c.tokens[at]
	if word.meaning&(negate|in) != negate|in {
		return
	}
	word.meaning = negate
	if at > 0 && at+1 < len(c.tokens) && c.tokens[at+1].kind == pathToken {
		if before := c.tokens[at-1]; before.isMention() || before.kind == wordToken && !before.meaning.has(to|in|conjunction|check) {
			word.meaning = in
		}
	}
}

// settleSwap reads the "for" of "swap A for B" as leading to the successor, and not to a place.
func (c clause) settleSwap(at int) {
	if word := &c.tokens[at]; word.text == "for" && at > 0 && at+1 < len(c.tokens) && c.tokens[at-1].isMention() &&
		c.tokens[at+1].kind == c.tokens[at-1].kind && c.relationOf(at-1).verb.has(replace) && !c.relationOf(at-1).between.has(to) {
		word.meaning = word.meaning&^in | to
	}
}
