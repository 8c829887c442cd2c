package syntax

import (
	"slices"
	"strings"
)

// DeadControl is a button, or an event of a component, that nothing acts on.
type DeadControl struct {
	// Name is what it is for: the event without its "on", or else the text that it shows.
	Name string
	Line int
}

var idleHandler = patternOf(`=> *(?:\{\s*\}|\{?\s*console\.log\()|<button[^>]*type="button"`)

// DeadControls lists those of a file's JSX.
func (f *File) DeadControls() []DeadControl { return memo(f, findDeadControls) }

func findDeadControls(f *File) []DeadControl {
	if !hasSuffix(f.path, ".tsx", ".jsx") || !idleHandler().MatchString(f.src) {
		return nil
	}
	var found []DeadControl
	f.walk(func(tag *node) bool {
		if !tag.isKind("jsx_opening_element", "jsx_self_closing_element") {
			return true
		}
		for _, attribute := range tag.kids {
			event, isEvent := strings.CutPrefix(attribute.kid(0).source(), "on")
			if !attribute.isKind("jsx_attribute") || !isEvent || !isCapitalised(event) || !f.doesNothing(attribute.last().kid(0)) {
				continue
			}
			if oneOf(event, "Close Dismiss") { // that is how a dialog is kept open
				continue
			}
			if oneOf(event, "Click Press") {
				event = labelOf(tag)
			}
			found = append(found, DeadControl{event, f.lineAt(attribute.start)})
		}
		if isBareButton(tag) {
			found = append(found, DeadControl{labelOf(tag), f.lineAt(tag.start)})
		}
		return true
	})
	return found
}

// doesNothing reports whether a handler, written in place or given by its name, at most prints.
func (f *File) doesNothing(handler *node) bool {
	body := bodyOf(handler)
	if handler.is(roleName) {
		named := f.Find(handler.text)
		if len(named) != 1 || named[0].Kind != Function {
			return false
		}
		body = named[0].body
	} else if !handler.is(roleLambda) {
		return false
	}
	return body != nil && !slices.ContainsFunc(body.statements(), func(statement *node) bool {
		c, isCall := callOf(statement)
		return !isCall || c.callee != "console.log"
	})
}

// isBareButton spots a button that submits no form, has no handler, and stands in plain markup: a link or a component may give it one.
func isBareButton(tag *node) bool {
	isPlain := func(attribute *node) bool {
		return attribute.isKind("jsx_attribute") && oneOf(attribute.kid(0).text, "type className style title key aria-label")
	}
	mayHandle := func(around *node) bool {
		name := around.kid(0).kid(0).source()
		return around != tag.parent && around.isKind("jsx_element") && (name == "a" || isCapitalised(name) || strings.Contains(around.kid(0).text, " on")) ||
			around.isKind("jsx_attribute")
	}
	return tag.kid(0).source() == "button" && strings.Contains(tag.text, `type="button"`) && tag.parent.up().isKind("jsx_element") &&
		!slices.ContainsFunc(tag.kids[1:], func(attribute *node) bool { return !isPlain(attribute) }) && tag.ancestor(mayHandle) == nil
}

// labelOf is the fixed text between a tag and its end.
func labelOf(tag *node) string {
	if !tag.isKind("jsx_opening_element") {
		return ""
	}
	return strings.TrimSpace(tag.parent.find(func(n *node) bool { return n.isKind("jsx_text") && strings.TrimSpace(n.text) != "" }).source())
}
