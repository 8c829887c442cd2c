package testindex

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/proof/testrun"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/git"
)

// Loss is a test that guarded the base and guards head less, or not at all.
type Loss struct {
	Pair
	// How completes "the test ...", as in "is now skipped".
	How string
	// WithSubject is set for a test that was deleted along with what it tested.
	WithSubject bool
}

// Losses lists the tests that the change deletes, skips, hides or strips.
func Losses(g *graph.Graph) []Loss {
	// Most edits lose nothing. Such files are let go one by one, since thousands would fill the memory.
	mayLose, mayGain := make([]bool, len(g.Diff)), make([]bool, len(g.Diff))
	g.Each(len(g.Diff), func(i int) { mayLose[i], mayGain[i] = compareTests(g.Change, g.Diff[i]) })
	var diff []git.Change
	losesAny := slices.Contains(mayLose, true)
	for i, d := range g.Diff {
		if losesAny && (mayLose[i] || mayGain[i]) {
			diff = append(diff, d)
		}
	}
	return historyOf(g.Change, diff).losses()
}

// switchesOff matches what an added line must hold to keep a test from running or failing.
var switchesOff = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)skip|ignore|disable|pending|todo|fixme|xfail|\.fails?\b|failing|only|focus|explicit|\b[xf](?:it|test|describe|context)\b|` +
		`\breturn\b|\btry\b|\bbegin\b|suppress|cfg|go:build|__test__|/\*|#if|\bif\b|def test`)
})

// compareTests reports whether a file may have lost something of a test, and whether it may have gained one.
func compareTests(c *change.Change, d git.Change) (mayLose, mayGain bool) {
	had, has := d.Old.IsFile() && mayHoldTests(d.Old.Path), d.New.IsFile() && mayHoldTests(d.New.Path)
	if !had || !has || d.Old.Path != d.New.Path {
		return had, has
	}
	file := c.File(d.New)
	if onlySwapsMatchers(file) {
		return false, false
	}
	if !graph.HoldsTests(file.Before()) || len(file.RemovedLines()) == 0 &&
		!slices.ContainsFunc(file.AddedLines(), func(line int) bool { return switchesOff().MatchString(file.Lines()[line-1]) }) {
		return false, true
	}
	after := testsOf(c, file)
	if onlyAddsTests(file, after) {
		return false, true
	}
	before := testsOf(c, file.Before())
	byTitle := map[string][]*syntax.Test{}
	for _, test := range after {
		byTitle[Test{Test: test}.Title()] = append(byTitle[Test{Test: test}.Title()], test)
		mayLose = mayLose || test.Focused
	}
	for _, was := range before {
		title := Test{Test: was}.Title()
		now := byTitle[title]
		if len(now) == 0 || (Test{Test: was}).IsLive() && (!(Test{Test: now[0]}).IsLive() || now[0].Assertions < was.Assertions) {
			return true, true
		}
		byTitle[title] = now[1:]
	}
	catches := func(file *change.File) int { return len(emptyHandler().FindAllStringIndex(file.Text(), -1)) }
	return mayLose || catches(file) > catches(file.Before()), len(after) > len(before)
}

// testsOf shares the parse with the rest of the engine, unless the change is too large to keep every one.
func testsOf(c *change.Change, file *change.File) []*syntax.Test {
	const mostKept = 200
	if len(c.Diff) > mostKept {
		return syntax.Parse(file.Path, file.Text()).Tests()
	}
	return file.Syntax().Tests()
}

// onlyAddsTests reports whether every line that could switch a test off stands in a new one, which hides no other.
func onlyAddsTests(file *change.File, tests []*syntax.Test) bool {
	added := file.AddedLines()
	isNew := func(test *syntax.Test) bool {
		return len(added.In(test.Span)) > test.Span.End-test.Span.Start && !test.Focused && !strings.Contains(file.Before().Text(), test.Name)
	}
	fresh := slices.DeleteFunc(slices.Clone(tests), func(test *syntax.Test) bool { return !isNew(test) })
	return len(file.RemovedLines()) == 0 && !slices.ContainsFunc(added, func(line int) bool {
		return switchesOff().MatchString(file.Lines()[line-1]) && !slices.ContainsFunc(fresh, func(test *syntax.Test) bool { return test.Span.Contains(line) })
	})
}

// onlySwapsMatchers spares a sweeping edit of a suite the parsing of every file, twice.
func onlySwapsMatchers(file *change.File) bool {
	return slices.EqualFunc(file.Before().Lines(), file.Lines(), func(before, after string) bool {
		return before == after || syntax.OnlySwapsMatchers(before, after)
	})
}

func (h *History) losses() []Loss {
	removed := sync.OnceValue(h.removedDefinitions)
	focused := map[*change.File]bool{}
	for _, test := range h.head {
		focused[test.File] = focused[test.File] || test.Focused
	}

	var losses []Loss
	for _, pair := range h.Pairs {
		switch {
		case !pair.Old.IsLive() || !isDiscovered(pair.Old.File.Path):
		case pair.New.Test == nil:
			losses = append(losses, Loss{Pair: pair, How: h.howGone(pair.Old), WithSubject: mentionsAny(pair.Old, removed())})
		case focused[pair.New.File] && !pair.New.Focused && !hasFocus(pair.Old.File):
			losses = append(losses, Loss{Pair: pair, How: "no longer runs, since another test in its file is marked to run alone"})
		default:
			if how := h.howWeakened(pair); how != "" {
				losses = append(losses, Loss{Pair: pair, How: how})
			}
		}
	}
	return append(losses, h.excluded()...)
}

// isDiscovered reports whether a runner would look into the file unasked.
func isDiscovered(name string) bool {
	byName := slices.Contains([]string{".py", ".go", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}, path.Ext(name))
	return !byName || testrun.IsTestFile(name) || path.Base(name) == "tests.py"
}

func hasFocus(file *change.File) bool {
	return slices.ContainsFunc(file.Syntax().Tests(), func(t *syntax.Test) bool { return t.Focused })
}

func (h *History) howGone(old Test) string {
	for _, d := range h.change.Diff {
		if d.Old.Path == old.File.Path && d.New.IsFile() && strings.Contains(h.change.File(d.New).Text(), old.Name) {
			return "is no longer found as a test"
		}
	}
	return "was deleted"
}

func (h *History) howWeakened(pair Pair) string {
	was, is := pair.Old, pair.New
	switch {
	case is.Skipped:
		return "is now skipped or expected to fail"
	case is.Hidden || !isDiscovered(is.File.Path):
		return "is now hidden from its runner"
	case is.Fingerprint != was.Fingerprint && swallowed(is) > swallowed(was) && len(pair.DroppedLines()) == 0 && is.Assertions <= was.Assertions:
		return "now catches its own failure"
	case is.Assertions >= was.Assertions && is.Placeholder == syntax.NotPlaceholder, is.Placeholder == syntax.AlwaysFails:
		return ""
	case is.Placeholder != syntax.NotPlaceholder || is.Assertions == 0 && !h.callsNewHelper(pair):
		return "no longer asserts anything"
	case len(Pair{Old: is, New: was}.DroppedLines()) == 0 && !h.linesMoved(pair):
		return fmt.Sprintf("lost %d of its %d assertions", was.Assertions-is.Assertions, was.Assertions)
	}
	return ""
}

var emptyHandler = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`except(?: (?:AssertionError|Exception|BaseException)\b[^:\n]*)?:\s*pass\b|catch\s*(?:\(\w*\))?\s*\{\s*\}`)
})

// swallowed counts a test's handlers that would drop a failed assertion.
func swallowed(t Test) int { return len(emptyHandler().FindAllStringIndex(t.Source(), -1)) }

// callsNewHelper reports whether the assertions may have moved to another file.
func (h *History) callsNewHelper(pair Pair) bool {
	for _, d := range h.change.Diff {
		if !d.New.IsFile() || !syntax.IsTestPath(d.New.Path) || d.New.Path == pair.New.File.Path {
			continue
		}
		for _, helper := range h.change.File(d.New).Syntax().Definitions() {
			if helper.Kind == syntax.Function && pair.New.Mentions(helper.Name) && !pair.Old.Mentions(helper.Name) {
				return true
			}
		}
	}
	return false
}

// linesMoved reports whether a test was split: what it lost stands in another.
func (h *History) linesMoved(pair Pair) bool {
	for _, line := range pair.DroppedLines() {
		if !slices.ContainsFunc(h.head, func(t Test) bool {
			return len(t.File.AddedLines().In(t.Span)) > 0 && slices.Contains(t.code(), line)
		}) {
			return false
		}
	}
	return true
}

// Mentions reports whether the test's code holds the identifier.
func (t Test) Mentions(identifier string) bool {
	return strings.Contains(t.Source(), identifier) && slices.ContainsFunc(t.File.Syntax().Mentions(identifier), t.Span.Contains)
}

func mentionsAny(test Test, identifiers []string) bool {
	return slices.ContainsFunc(identifiers, test.Mentions)
}

// removedDefinitions lists the functions and types that the change takes out of the product.
func (h *History) removedDefinitions() []string {
	var removed []string
	kept := map[string]bool{}
	for _, d := range h.change.Diff {
		if syntax.IsTestPath(d.Path()) || syntax.LanguageName(d.Path()) == "" {
			continue
		}
		if d.Old.IsFile() {
			file := h.change.OldFile(d.Old)
			for _, definition := range file.Syntax().Definitions() {
				if definition.Kind != syntax.Value && !definition.IsTestCode() {
					removed = append(removed, definition.Name)
				}
			}
		}
		if d.New.IsFile() {
			for _, definition := range h.change.File(d.New).Syntax().Definitions() {
				kept[definition.Name] = true
			}
		}
	}
	return slices.DeleteFunc(removed, func(name string) bool { return kept[name] })
}
