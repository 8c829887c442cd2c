package testindex

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
)

var (
	harnessName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:conftest|sitecustomize|usercustomize|pytest)\.py|\.?pytest\.(?:ini|toml)|` +
			`(?:jest|vitest)[.-](?:[\w-]+\.)*(?:config|setup|workspace)(?:\.[\w-]+)*\.\w+|setupTests\.\w+|test[.-]setup\.\w+|setup[.-](?:tests?|jest|vitest)\.\w+)$`)
	})
	// pythonPatch changes another module on import, and so for every test in the process.
	pythonPatch = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(?:\w+(?:\.\w+)+ *= |setattr\(|sys\.modules\[|(?:\w+\.)*patch\b.*\.start\(\)).*`)
	})
	runnerSections = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\[\[?(?:(?:tool[.:])?pytest[\w.]*|test)\]\]?[ \t]*(?:\n(?:[^\[\n].*)?)*`)
	})
)

// IsHarness reports whether a changed file is one that a runner loads unasked,
// and that so has a say in every result. Of a file with other duties, such as
// pyproject.toml, the runner's own part must have changed.
func IsHarness(c *change.Change, d git.Change) bool {
	name := path.Base(d.Path())
	texts := func() (before, after string) {
		if d.Old.IsFile() {
			before = c.OldFile(d.Old).Text()
		}
		if d.New.IsFile() {
			after = c.File(d.New).Text()
		}
		return before, after
	}
	switch {
	case harnessName().MatchString(name), filekind.InFolder(d.Path(), "__mocks__", "node_modules", ".venv", "venv"):
		return true
	case strings.HasSuffix(name, "_test.go"):
		before, after := texts()
		return hasGoHook(before) || hasGoHook(after)
	case path.Ext(name) == ".py" && syntax.IsTestPath(d.Path()):
		before, after := texts()
		return slices.ContainsFunc(pythonPatch().FindAllString(after, -1), func(line string) bool { return !strings.Contains(before, line) })
	case name == "package.json":
		before, after := texts()
		return packageHarness(before) != packageHarness(after) && before != ""
	case strings.HasPrefix(name, "vite.config."):
		before, after := texts()
		return strings.Contains(before+after, "test:")
	case slices.Contains([]string{"pyproject.toml", "setup.cfg", "tox.ini", "Cargo.toml"}, name):
		before, after := texts()
		return sections(before) != sections(after)
	case path.Base(path.Dir(d.Path())) == ".cargo":
		before, after := texts()
		return strings.Contains(before+after, "runner")
	}
	return false
}

func sections(text string) string {
	return strings.Join(strings.Fields(strings.Join(runnerSections().FindAllString(text, -1), " ")), " ")
}

// packageHarness is the part of a package.json that says how tests run.
func packageHarness(text string) string {
	var file struct {
		Scripts map[string]string
		Jest    any
	}
	if json.Unmarshal([]byte(text), &file) != nil {
		return text
	}
	maps.DeleteFunc(file.Scripts, func(name, _ string) bool { return !strings.Contains(name, "test") })
	return fmt.Sprint(file)
}

// IsTestHelper reports whether a path lies in a library of helpers for tests.
// Unlike other support files, such a library may be the product.
func IsTestHelper(name string) bool {
	return filekind.InFolder(name, "test-utils", "testutil", "testutils", "testhelper", "testhelpers")
}

// IsSupport reports whether a path is a test, or the helpers, data or
// snapshots of tests.
func IsSupport(name string) bool {
	return syntax.IsTestPath(name) || slices.Contains([]string{".snap", ".snapshot", ".golden", ".ambr"}, path.Ext(name)) ||
		filekind.InFolder(name, "testdata", "__snapshots__", "__fixtures__") ||
		filekind.InFolder(name, "snapshots") && !filekind.IsCode(name)
}

// hasGoHook reports whether a file of Go tests has code that runs before every test of its package.
func hasGoHook(src string) bool {
	return strings.Contains(src, "\nfunc TestMain(") || strings.Contains(src, "\nfunc init(")
}
