package syntax

import "strings"

var (
	statusList = patternOf(`[\[({]\s*\d{3}(?:\s*,\s*\d{3})+\s*,?\s*[\])}]`)
	goodStatus = patternOf(`\b2\d\d\b`)
	badStatus  = patternOf(`\b(?:500|501)\b`)
	eitherWay  = patternOf(`^assert!\(\s*(\w+)\.is_(\w+)\(\)\s*\|\|\s*(\w+)\.is_(\w+)\(\)`)
)

// acceptsAnyOutcome reports whether every assertion of the test holds for a success and for a crash alike.
func (j testJudge) acceptsAnyOutcome() bool {
	if j.test.Assertions == 0 || !containsAny(j.test.body.text, "500", "501", "||") {
		return false
	}
	lenient := 0
	j.test.body.walk(func(n *node) bool {
		if outcomeOf(n, nil) == noAssertion {
			return true
		}
		if allowsServerError(n.text) || allowsBothResults(n.text) {
			lenient++
		}
		return false
	})
	return lenient == j.test.Assertions && !j.isSmokeTest()
}

// allowsServerError spots "status in [200, 404, 500]".
func allowsServerError(assertion string) bool {
	list := statusList().FindString(assertion)
	return strings.Contains(strings.ToLower(assertion), "status") && containsAny(assertion, " in "+list, "toContain(", "assertIn(", "toBeOneOf(", "assertContains(") &&
		!containsAny(assertion, " not in ", ".not.") && goodStatus().MatchString(list) && badStatus().MatchString(list)
}

// allowsBothResults spots "result.is_ok() || result.is_err()".
func allowsBothResults(assertion string) bool {
	match := eitherWay().FindStringSubmatch(assertion)
	return match != nil && match[1] == match[3] && oneOf(match[2]+"/"+match[4], "ok/err err/ok some/none none/some")
}
