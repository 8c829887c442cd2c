package promise

import (
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/words"
)

// boundRemoval says how far the removal that a token promises goes, and whether it is a package's.
func (c clause) boundRemoval(at int, named mention) mention {
	rest := c.tokens[at+1:]
	if named.Within = placeIn(rest); named.Action != Remove {
		return named
	}
	if len(rest) > 0 && rest[0].meaning.has(dependency) {
		named.Kind = Dependency
	}
	r := c.relationOf(at)
	named.Replaces = r.verb.has(replace)
	named.OfUses = named.Replaces || r.between.has(usages) || len(rest) > 0 && rest[0].meaning.has(usages)
	if meaningIn(clause{tokens: rest}).has(except) {
		named.Everywhere = false
		return named
	}
	// "… and update all callers" says it less plainly than "remove all", or than "the X class and all its usages".
	if !named.Everywhere && meaningIn(clause{tokens: rest}).has(every) {
		named.Everywhere = true
		if after := meaningIn(clause{tokens: rest}); !c.besideUnit(at) || after.has(verbs) || !after.has(usages) {
			named.Strength = min(named.Strength, Likely)
		}
	}
	return named
}

// placeIn reads the first "in the importer package". A path is a promise of its own.
func placeIn(tokens []token) string {
	const mostWords = 3
	at := slices.IndexFunc(tokens, func(t token) bool { return t.meaning.has(in|conjunction) || t.kind == commaToken })
	if at < 0 || !tokens[at].meaning.has(in) {
		return ""
	}
	var said []string
	for _, next := range tokens[at+1:] {
		if next.kind == symbolToken {
			return next.named.Name
		}
		if next.kind != wordToken || next.meaning.has(to|in|cite|conjunction|every) && !next.meaning.has(filler) || len(said) == mostWords {
			break
		}
		if !next.meaning.has(filler) {
			said = append(said, next.text)
		}
	}
	return strings.Join(said, " ")
}

// onlyUnlists tells "remove a.py from the ignore list" and "remove references to a.py" from deleting the file.
func (c clause) onlyUnlists(at int) bool {
	if at > 0 && c.tokens[at-1].meaning.has(usages) {
		return true
	}
	rest := c.tokens[at+1:]
	if len(rest) < 2 || rest[0].meaning&(in|cite) != in|cite {
		return false
	}
	// The place may be the file's own folder.
	place := placeIn(rest)
	if rest[1].kind == pathToken {
		return !rest[1].named.Target.Folder
	}
	return place != "" && !strings.Contains(words.Fold(c.tokens[at].named.Target.Path), words.Fold(strings.Fields(place)[0]))
}
