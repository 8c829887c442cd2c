package tasklist

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/org/checkpoint-action/internal/filekind"
	"github.com/org/checkpoint-action/internal/target"
)

var testName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?i:test|fuzz|example)[\pL\d_]+|[\pL\d]+(?:_+[\pL\d]+)+|\w+Tests?\b|\w+::\w+)[^ ]*$`)
})

// parseTests reads the values of a tests field.
func parseTests(values []string) Tests {
	values = slices.DeleteFunc(slices.Clone(values), saysNone)
	var parts []string
	for _, value := range values {
		parts = append(parts, splitSelectors(value)...)
	}
	if len(parts) == 0 {
		return Tests{}
	}
	first, _, _ := strings.Cut(parts[0], "::")
	allNames := !slices.ContainsFunc(parts, func(part string) bool { return !testName().MatchString(part) })
	if !isTestPlace(first) && !allNames {
		for i, value := range values {
			if spans := target.CodeSpans(value); len(spans) == 1 && strings.HasPrefix(value, "`") {
				values[i] = spans[0]
			}
		}
		return Tests{Command: strings.Join(values, " && ")}
	}
	var tests Tests
	latestPath := ""
	for _, part := range parts {
		name := part
		if place, rest, _ := strings.Cut(part, "::"); isTestPlace(place) {
			named := target.Parse(place)
			latestPath, name = named.Path, strings.TrimSpace(named.Symbol+rest)
		}
		tests.Selectors = append(tests.Selectors, Selector{Path: latestPath, Name: strings.Trim(name, `"'`)})
	}
	return tests
}

// splitSelectors cuts at commas, but for those in quotes, backticks or the
// brackets of a parameter.
func splitSelectors(value string) []string {
	var parts []string
	var closer rune
	for part := range strings.SplitSeq(strings.Map(func(char rune) rune {
		switch {
		case closer != 0:
			if char == closer {
				closer = 0
			}
		case char == '[':
			closer = ']'
		case char == '"' || char == '`':
			closer = char
		case strings.ContainsRune(",，、", char):
			return 0
		}
		return char
	}, value), "\x00") {
		part = strings.TrimSpace(part)
		if spans := target.CodeSpans(part); len(spans) == 1 && strings.HasPrefix(part, "`") && strings.Contains(spans[0], "::") {
			parts = append(parts, splitQuoted(spans[0])...)
		} else if part = strings.Trim(part, "` "); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// splitQuoted reads one pair of backticks, which may hold a whole list or one
// test whose title has a comma.
func splitQuoted(span string) []string {
	parts := splitSelectors(span)
	for _, part := range parts[1:] {
		if place, _, _ := strings.Cut(part, "::"); !testName().MatchString(part) && !isTestPlace(place) {
			return []string{span}
		}
	}
	return parts
}

// isTestPlace tells a test file or folder from a script to execute.
func isTestPlace(text string) bool {
	if text == "" || strings.ContainsAny(text, " \t|&;$") {
		return false
	}
	place := target.Parse(text)
	if kind := filekind.Of(place.Path); kind != filekind.Unknown {
		return kind == filekind.Source && filekind.Family(place.Path) != "sh"
	}
	isScript := strings.HasPrefix(text, "./") && !strings.HasSuffix(text, "...") || filekind.InFolder(place.Path, "bin", "scripts", "script", ".ci")
	isSubtest := strings.HasPrefix(text, "Test") && !strings.HasPrefix(text, "Tests/")
	return place.Folder || slices.Contains([]string{"tests", "test", "spec", "__tests__"}, text) ||
		strings.Contains(text, "/") && !isScript && !isSubtest
}
