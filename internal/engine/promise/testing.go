package promise

import (
	"slices"
	"strings"
	"unicode"

	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
)

// testing says how plainly the title asks for tests and nothing else.
func (p *prose) testing() (strength Strength, isOnly bool) {
	if len(p.title) == 0 {
		return Faint, false
	}
	c := p.title[0]
	at := c.firstTestWord()
	if at < 0 || p.firstVerb().has(remove|move|rename) || c.follows(at, negate) || c.isAboutTooling(at) || c.pointsToOtherTask(at) {
		return Faint, false
	}
	if c.addsToTestClass(at) {
		return Likely, true
	}
	if at > 1 && c.tokens[at-1].meaning.has(in) && c.tokens[at-1].meaning.has(english) {
		return Faint, false // "a clock for tests"
	}
	// In "add X with tests" and "add X, and test it" they come second.
	before := c.tokens[:at]
	isSecond := slices.ContainsFunc(before, func(t token) bool {
		return t.kind == openToken || t.kind == pathToken && !t.isTestPath() || t.meaning.has(to) || t.meaning.has(in) && !c.verbLast && t.meaning.has(english)
	}) || at > 0 && (before[at-1].kind == commaToken || before[at-1].meaning.has(conjunction)) && meaningIn(clause{tokens: before}).has(verbs)
	// "Test the export" may have been done by hand.
	isBareVerb := at == 0 && c.tokens[0].meaning.has(asserts) && (len(c.tokens) == 1 || c.tokens[1].kind != commaToken)
	switch {
	case isSecond:
		return Likely, false
	case isBareVerb, p.firstVerb().has(run | check):
		return Likely, true
	}
	return Firm, true
}

// firstTestWord finds a noun for tests, or a verb such as "cover" that opens the clause.
func (c clause) firstTestWord() int {
	if c.tokens[0].meaning.has(asserts) {
		return 0
	}
	return slices.IndexFunc(c.tokens, func(t token) bool { return t.meaning.has(test) && !t.quoted || t.isTestClass() })
}

// addsToTestClass spots "write `Renew_Twice_Fails` in LoanStoreTest". A shorter name is more likely a helper or the product's.
func (c clause) addsToTestClass(at int) bool {
	const leastWords = 3
	return at > 2 && c.tokens[0].meaning.has(create) && c.tokens[at].isTestClass() && c.tokens[at-1].meaning.has(in|into) &&
		len(words.Split(c.tokens[at-2].named.Name)) >= leastWords &&
		!slices.ContainsFunc(c.tokens[1:at-1], func(t token) bool { return t.kind == pathToken || t.meaning.has(in|to|verbs) })
}

// namesTestCase spots "add the test `renews_only_once`", and the names that are listed after it.
// A shorter name, or one with a capital, is more likely that of a class.
func (c clause) namesTestCase(at int) bool {
	const leastWords = 3
	named := c.tokens[at].named
	if c.tokens[at].kind != symbolToken || named.Form == Literal || named.Action != Create || c.verbLast || c.qualifiesNext(at) ||
		len(words.Split(named.Name)) < leastWords || !unicode.IsLower(rune(named.Name[0])) || strings.ContainsAny(c.tokens[at].text, ".(") {
		return false
	}
	before := at - 1
	for before > max(1, at-reach) && c.tokens[before-1].kind == symbolToken && (c.tokens[before].kind == commaToken || c.tokens[before].meaning.has(conjunction)) {
		before -= 2
	}
	return before > 0 && c.tokens[before].meaning.has(test) && c.tokens[before].meaning.has(english)
}

// isAboutTooling spots "a test job" and "a workflow that runs the tests", which write none.
func (c clause) isAboutTooling(at int) bool {
	isRun := at > 1 && c.follows(at, apparatus)
	return at > 0 && (isRun || at+1 < len(c.tokens) && c.tokens[at+1].meaning.has(apparatus))
}

// pointsToOtherTask spots "(tests in T012)".
func (c clause) pointsToOtherTask(at int) bool {
	isNumber := func(t token) bool { return t.text != "" && strings.Trim(t.text, "T0123456789.") == "" }
	return at > 0 && at+2 < len(c.tokens) && c.tokens[at+1].meaning.has(in) && isNumber(c.tokens[at+2])
}

// isTestClass spots LoanStoreTest.
func (t *token) isTestClass() bool {
	name := t.named.Name
	return t.kind == symbolToken && hasHumps(name) && unicode.IsUpper(rune(name[0])) && (strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests"))
}

func (t *token) isTestPath() bool {
	return t.kind == pathToken && syntax.IsTestPath(t.named.Target.Path+"/x") || syntax.IsTestPath(t.named.Target.Path)
}

// asksForTests reports whether a detail says to write tests.
func (c clause) asksForTests() bool {
	at := slices.IndexFunc(c.tokens, func(t token) bool { return t.meaning.has(test) })
	return at > 0 && c.relationOf(at).verb.has(create) && !c.relationOf(at).between.has(negate)
}

// isAboutTests reports whether a heading or parent makes tests of the tasks below it.
func (p *prose) isAboutTests() bool {
	_, isOnly := p.testing()
	return isOnly && !meaningIn(p.title[0]).has(document) && !p.leavesNoTrace()
}

// defersTests reports whether the task says that its tests are left for later.
func (p *prose) defersTests() bool {
	const near = 6
	for _, c := range slices.Concat(p.title, p.details) {
		for i := range c.tokens {
			rest := clause{tokens: c.tokens[i+1 : min(len(c.tokens), i+1+near)]}
			if i == 0 || !c.tokens[i].meaning.has(test) || meaningIn(rest).has(in&^to|use) {
				continue
			}
			// Past a verb or a condition, "pending" and "skipped" are said of something else.
			at := slices.IndexFunc(rest.tokens, func(t token) bool { return t.meaning.has(later | verbs | or) })
			if at >= 0 && rest.tokens[at].meaning.has(later) {
				return true
			}
		}
	}
	return false
}
