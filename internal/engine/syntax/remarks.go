package syntax

import (
	"strconv"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/words"
)

// admissionLevel is how plainly a comment admits that work is missing.
type admissionLevel int

const (
	silent      admissionLevel = iota
	provisional                // "for now"
	marked                     // TODO
	standsIn                   // "placeholder", "mock"
	confesses                  // "not implemented yet", "in a real system this would..."
)

// remark is one line of a comment, or a message, that admits something.
type remark struct {
	level admissionLevel
	line  int
	text  string
}

func (r remark) quote() string {
	return strconv.Quote(strings.ReplaceAll(excerpt(strings.Trim(r.text, commentPunctuation)), `"`, "'"))
}

const commentPunctuation = "/*#!-\"' \t\r\n"

// remarks is what the comments in and above a definition say about it.
type remarks struct {
	remark             // the plainest admission
	last       remark  // the last admission that is at least a TODO
	inside     remark  // the plainest admission among its statements
	confession *remark // the first confession among its statements
	deliberate bool    // it is meant to do nothing, and nothing says otherwise

	forSubclasses bool // some line leaves it to subclasses
	noOp          bool // some line says that it does nothing
	explained     bool // some line inside it reads like a reason
}

func remarksOn(d *Definition) remarks {
	var r remarks
	// In a function about mocks or placeholders, those words admit nothing.
	subject := nameProse(d.Name) + nameProse(d.Container) + nameProse(stem(d.file.path))
	for _, comment := range d.comments() {
		if covers(d.inner, comment.start) {
			continue
		}
		text := d.file.text(comment)
		isDocumentation := comment.start < d.nameStart || hasPrefix(text, `"`, "'", `r"`)
		line := d.file.lineAt(comment.start)
		for text := range strings.Lines(text) {
			r.read(remark{line: line, text: text}, subject, isDocumentation)
			if !isDocumentation && r.level == silent && putsOff(proseOf(text), subject) && d.takesInput() && !d.branchesAfter(comment.start) {
				r.remark = remark{provisional, line, text}
				r.inside = r.remark
			}
			line++
		}
	}
	// A plain function has no subclasses. It can be a hook that others replace, unless it is React's kind or admits a gap.
	if !d.isMethod() && (r.level > silent || nameProse(d.Name).firstWord() == "use") {
		r.forSubclasses = false
	}
	r.deliberate = r.forSubclasses && r.level != marked || r.noOp && r.level <= provisional || r.explained && r.level == silent
	if r.deliberate {
		r.remark, r.last = remark{}, remark{}
	}
	return r
}

func (r *remarks) read(line remark, subject prose, isDocumentation bool) {
	terms := proseOf(line.text)
	saysApart := func(t topic) bool { return saysApartFrom(t, terms, subject) }
	isMarked := hasMarker(line.text)
	isConfession := says(confession, terms) || saysApart(pretence) && !isDocumentation
	switch {
	case isConfession, saysNotImplemented(terms) && !isMarked:
		line.level = confesses
	case saysApart(standInLabel) || saysApart(standIn) && !isDocumentation && !says(fallbackView, terms):
		line.level = standsIn
	case isMarked && !says(refinement, terms):
		line.level = marked
	case says(forNow, terms) && !isDocumentation:
		line.level = provisional
	}
	if line.level >= marked {
		r.last = line
	}
	if line.level > r.level {
		r.remark = line
	}
	if !isDocumentation && line.level > r.inside.level {
		r.inside = line
	}
	if isConfession && !isDocumentation && r.confession == nil && !says(hedge, terms) {
		r.confession = &line
	}
	if !isMarked {
		r.forSubclasses = r.forSubclasses || says(forSubclasses, terms)
		r.noOp = r.noOp || says(noOp, terms)
		r.explained = r.explained || !isDocumentation && says(explanation, terms)
	}
}

// putsOff reports whether a comment leaves work to another change, or until something is there.
func putsOff(text, subject prose) bool {
	_, condition, _ := strings.Cut(string(text), " until")
	return saysApartFrom(putOff, text, subject) || says(awaited, prose(condition)) || says(toBeAdded, text) && waitsForAuthors(text)
}

// waitsForAuthors tells "once we have an account" from "when the user clicks" and "by the proxy", which describe running code.
func waitsForAuthors(text prose) bool {
	_, condition, _ := strings.Cut(strings.Replace(string(text), " when ", " once ", 1), " once")
	return (strings.HasPrefix(condition, " we ") || says(awaited, prose(condition))) && !strings.Contains(string(text), " by ")
}

// branchesAfter reports whether d makes a choice around or after an offset, which a comment there may describe.
func (d *Definition) branchesAfter(offset int) bool {
	return d.body.find(func(n *node) bool { return n.end > offset && n.is(roleIf, roleCase, roleLoop, roleAssert) }) != nil
}

// hasMarker reports whether text has a TODO or the like, as opposed to speaking of to-do items.
func hasMarker(text string) bool {
	opening := strings.TrimLeft(text, commentPunctuation+"@[")
	if hasPrefix(strings.ToLower(opening[:min(len(opening), 6)]), "todo:", "todo(", "todo -", "fixme") || strings.Contains(text, "@todo") {
		return true
	}
	for _, marker := range []string{"TODO", "FIXME", "TBD"} {
		for offset := range words.Offsets(text, marker) {
			rest := text[offset+len(marker):]
			if hasPrefix(rest, ":", "(", "：") || offset == len(text)-len(opening) && !hasPrefix(rest, " list", " item") {
				return true
			}
		}
	}
	return false
}

// comments lists the comments directly above d, inside it, and after it on its last line.
func (d *Definition) comments() []extent {
	f, all := d.file, d.file.regions().comments
	first, end := firstEndingAfter(all, d.start), firstEndingAfter(all, d.outer.end)
	if end < len(all) && f.lineAt(all[end].start) == d.Span.End {
		end++
	}
	for line := d.Span.Start; first > 0; first-- {
		above := f.spanOf(all[first-1])
		if above.End != line-1 || f.CodeOnLine(above.Start) != "" || hasPrefix(f.text(all[first-1]), `"`, "'") {
			break
		}
		line = above.Start
	}
	return all[first:end]
}

// documentation is the first comment on a type, if it stands before any member.
func (d *Definition) documentation() string {
	comments := d.comments()
	if first := bodyOf(d.node).kid(0); len(comments) == 0 || first != nil && comments[0].start > first.start {
		return ""
	}
	text := d.file.text(comments[0])
	return text[:min(len(text), maxMessageBytes)]
}
