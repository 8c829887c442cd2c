package syntax

import (
	"fmt"
	"slices"
	"strings"
)

// BodyKind says whether a definition holds real code, and if not, what it holds.
type BodyKind int

// The kinds of body.
const (
	Real           BodyKind = iota
	Unknown                 // a syntax error lies inside or around it
	Idiom                   // rightly without code: abstract, a default hook, a test double and the like
	Empty                   // no statement has any effect
	NotImplemented          // only reports that it is not implemented
	LogOnly                 // only prints or logs, and that is not its job
	Admitted                // fixed data or logging, under a comment that admits it
	Wrapper                 // only calls a stub in the same file
	BareConstant            // ignores its parameters and returns a constant, with no admission
	Confessed               // has logic, but a comment in it admits that the real work is missing
)

func (k BodyKind) String() string {
	return [...]string{"Real", "Unknown", "Idiom", "Empty", "NotImplemented", "LogOnly", "Admitted", "Wrapper", "BareConstant", "Confessed"}[k]
}

// IsStub reports whether the kind is hard evidence of unfinished work.
func (k BodyKind) IsStub() bool { return Empty <= k && k <= Wrapper }

// Body is the judgement of a definition.
type Body struct {
	Kind   BodyKind
	Line   int    // where the evidence stands
	Reason string // completes "NAME ...", as in "only raises NotImplementedError"
}

// judgement is what a function's own text shows, before any call is followed.
type judgement struct {
	Body
	forward *call
}

// maxWrappers bounds a chain of functions that each only call the next.
const maxWrappers = 3

// Body judges the definition. A type is a stub when it has methods and all of
// them, leaving out constructors and idioms, are stubs.
func (d *Definition) Body() Body {
	switch d.Kind {
	case Value:
		return d.verdict(Real, "is defined")
	case Type:
		return d.typeBody()
	}
	return d.functionBody(maxWrappers)
}

func (d *Definition) verdict(kind BodyKind, reason string) Body { return Body{kind, d.Line, reason} }

func (d *Definition) verdictAt(n *node, kind BodyKind, reason string) Body {
	return Body{kind, d.file.lineAt(n.start), reason}
}

func (d *Definition) typeBody() Body {
	if d.outer.doubtful() {
		return d.verdict(Unknown, "could not be parsed")
	}
	var stubs []Body
	for _, member := range d.Members {
		if member.Kind != Function || member.isConstructor() {
			continue
		}
		switch body := member.Body(); {
		case body.Kind.IsStub():
			body.Reason = fmt.Sprintf("has only stub methods: %s %s", member.Name, body.Reason)
			stubs = append(stubs, body)
		case body.Kind == Unknown:
			return body
		case body.Kind != Idiom:
			return d.verdict(Real, "has real code")
		}
	}
	if len(stubs) > 0 {
		return stubs[0]
	}
	if len(d.Members) > 0 {
		return d.verdict(Real, "declares its members")
	}
	if r := remarksOn(d); r.level >= standsIn && len(bodyOf(d.node).statements()) == 0 {
		return Body{Confessed, r.line, "is empty, and a comment says " + r.quote()}
	}
	return d.verdict(Idiom, "needs no members")
}

func (d *Definition) functionBody(wrappers int) Body {
	d.judgeOnce.Do(func() { d.judged = d.judge() })
	if d.judged.forward == nil || wrappers == 0 {
		return d.judged.Body
	}
	targets := d.judged.forward.targets(d.file, d)
	var inner Body
	for _, target := range targets {
		if inner = target.functionBody(wrappers - 1); !inner.Kind.IsStub() {
			return d.judged.Body
		}
	}
	if len(targets) == 0 {
		return d.judged.Body
	}
	return d.verdictAt(d.judged.forward.node, Wrapper, fmt.Sprintf("only calls %s, which %s", targets[0].Name, inner.Reason))
}

func (d *Definition) judge() judgement {
	if d.outer.doubtful() {
		return judgement{Body: d.verdict(Unknown, "could not be parsed")}
	}
	if d.isDeclarationOnly() {
		return judgement{Body: d.verdict(Idiom, "is declared for others to implement")}
	}
	o, r := outlineOf(d), remarksOn(d)
	body := d.classify(o, r)
	if body.Kind == Real && r.confession != nil && !d.file.inTests {
		body = Body{Confessed, r.confession.line, "has a comment that says " + r.confession.quote()}
	}
	if body.Kind != Real {
		if reason := d.excuse(body.Kind, o, r); reason != "" {
			return judgement{Body: d.verdict(Idiom, reason)}
		}
	}
	if o.forward != nil && !o.data.parameters[o.forward.name] && !body.Kind.IsStub() {
		return judgement{body, o.forward}
	}
	return judgement{Body: body}
}

// classify judges a function by what it does, without asking whether it has a right to do so little.
func (d *Definition) classify(o *outline, r remarks) Body {
	switch {
	case o.unfinished != nil:
		return d.verdictAt(o.unfinished, NotImplemented, describeUnfinished(o))
	case o.works || o.preamble != nil:
		return d.classifyBusy(o, r)
	case o.result == nil && len(o.output) == 0 && !o.filler:
		return d.verdict(Empty, "has an empty body")
	}
	if admission, ok := d.admission(o, r); ok {
		return Body{Admitted, admission.line, fmt.Sprintf("%s, and says %s", describeData(o), admission.quote())}
	}
	switch {
	case len(o.output) > 0 && o.data.isFixed() && !o.data.replies && isTrivial(o.result) && d.logsInsteadOfWorking(o.output):
		return d.verdictAt(o.output[0], LogOnly, "only prints or logs a message")
	case o.result != nil && o.data.isFixed() && !o.data.replies && len(o.output) == 0 && d.takesInput() && !isLongText(o.result) && !d.isFactory():
		return d.verdictAt(o.result, BareConstant, "ignores its parameters and always returns "+excerpt(o.result.text))
	}
	return d.verdict(Real, "has real code")
}

// classifyBusy looks, in a function that does something, for a result that is made up and admitted to be.
func (d *Definition) classifyBusy(o *outline, r remarks) Body {
	if r.last.level == silent || o.result == nil || isTrivial(o.result) && !o.result.is(roleCollection) {
		return d.verdict(Real, "has real code")
	}
	if !o.works && o.data.isFixed() && r.last.line > d.file.spanOf(o.preamble.extent).End {
		return Body{Admitted, r.last.line, fmt.Sprintf("checks its input, %s, and says %s", describeData(o), r.last.quote())}
	}
	data := newDataCheck(d.file.lang, nil)
	if line := d.file.lineAt(o.result.start); (Span{line - 1, line}).Contains(r.last.line) && data.isData(o.result) && data.isFixed() {
		return Body{Confessed, r.last.line, "ends in a fixed result, and says " + r.last.quote()}
	}
	return d.verdict(Real, "has real code")
}

// admission finds the words by which a function that does no work admits it.
// The more its result looks like something made on purpose, the plainer they must be.
func (d *Definition) admission(o *outline, r remarks) (remark, bool) {
	needed := provisional
	isIdentity := o.result != nil && o.data.parameters[o.result.text]
	if !o.data.isFixed() && !isIdentity || d.isFactory() || len(o.output) > 0 && d.isNamedForOutput() {
		needed = standsIn
	}
	if o.result.is(roleMarkup) && d.takesInput() && !o.data.echoes {
		needed = marked
	}
	// "For now every member may renew" is a decision, not a gap.
	if needed == provisional && !d.takesInput() && oneOf(strings.ToLower(o.result.source()), "true false") {
		needed = marked
	}
	if r.level >= needed && !r.deliberate {
		return r.remark, true
	}
	for _, n := range append(slices.Clone(o.output), o.result) {
		message := n.find(func(s *node) bool {
			return s.is(roleString) && (says(unfinishedMessage, proseOf(s.unquoted())) || says(notImplemented, proseOf(s.unquoted())) ||
				hasMarker(s.unquoted()) && strings.Contains(s.text, ":"))
		})
		if message != nil && len(n.text) <= maxMessageBytes {
			return remark{confesses, d.file.lineAt(message.start), message.unquoted()}, true
		}
	}
	if o.data.sample && o.result != nil && d.takesInput() && !o.data.echoes {
		return remark{standsIn, d.file.lineAt(o.result.start), o.result.text}, true
	}
	return remark{}, false
}

func (d *Definition) isFactory() bool { return says(factoryName, nameProse(d.Name)) }

// takesInput reports whether the function has parameters besides those that a framework hands to every function.
func (d *Definition) takesInput() bool {
	return d.Kind != Handler && slices.ContainsFunc(d.parameters(), func(name string) bool {
		return !oneOf(fold(strings.TrimPrefix(name, "$")), "ctx context req request res response w r c next event e args kwargs cancellationtoken ct argc argv")
	})
}

// isLongText recognises a query or a template, whose parameters only document what will be bound to it.
func isLongText(n *node) bool {
	return n.is(roleString) && (len(n.text) > 100 || strings.Contains(n.text, "\n"))
}

// isTrivial reports whether a result carries no information beyond "it went well".
func isTrivial(result *node) bool {
	return result == nil || len(result.text) < 40 && !slices.ContainsFunc(identifiers(result.text), func(word string) bool {
		return !oneOf(word, "nil null None undefined true True 0 Ok Task CompletedTask Promise resolve")
	})
}

func describeUnfinished(o *outline) string {
	if o.works {
		return "always ends in " + excerpt(o.unfinished.text)
	}
	for _, verb := range []string{"raise", "throw", "return"} {
		if rest, ok := strings.CutPrefix(o.unfinished.text, verb+" "); ok {
			return fmt.Sprintf("only %ss %s", verb, excerpt(strings.TrimPrefix(rest, "new ")))
		}
	}
	if o.unfinished.is(roleCall) {
		return "only calls " + excerpt(o.unfinished.text)
	}
	return "only gives " + excerpt(o.unfinished.text)
}

func describeData(o *outline) string {
	switch {
	case o.result != nil && o.data.replies:
		return "only sends a fixed response"
	case o.result != nil:
		return "only returns " + excerpt(o.result.text)
	case len(o.output) > 0:
		return "only prints or logs"
	}
	return "does no work"
}

// excerpt puts code or a comment on one short line.
func excerpt(text string) string {
	const maxRunes = 70
	text = strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), 8*maxRunes)], "")), " ")
	if runes := []rune(text); len(runes) > maxRunes {
		return string(runes[:maxRunes-1]) + "…"
	}
	return strings.TrimSuffix(text, ";")
}
