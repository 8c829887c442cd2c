package syntax

import (
	"path"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/repo/filekind"
)

// TestForm is a way to write tests whose cases are not read here.
type TestForm int

// The forms.
const (
	NoTestForm TestForm = iota
	// TestScript drives the product from outside: Gherkin, Hurl, bats, a Maestro flow.
	TestScript
	// TestExamples stands in or beside what it tests: doc tests, a story that plays, the rows of a table.
	TestExamples
	// TestData is an input or a golden file, which an older test may pick up by itself.
	TestData
)

// UnreadTests says in which form some lines of a file are tests that Tests does not list, and which of them are.
// It calls read only where the path leaves that possible.
func UnreadTests(file string, read func() []string) (TestForm, []string) {
	has := func(starts ...string) bool {
		return slices.ContainsFunc(read(), func(line string) bool { return hasPrefix(strings.TrimLeft(line, " \t-"), starts...) })
	}
	isYAML := hasSuffix(file, ".yaml", ".yml")
	var examples []string
	switch {
	case hasSuffix(file, ".feature", ".hurl", ".bats", ".robot", ".bru", ".tftest.hcl", ".postman_collection.json", ".tavern.yaml", ".jmx"),
		hasSuffix(file, ".http", ".t", ".txtar") && IsTestPath(file),
		isYAML && has("assertVisible:", "assertNotVisible:", "tapOn:"):
		return TestScript, read()
	case strings.Contains(path.Base(file), ".stories.") && containsAny(strings.Join(read(), "\n"), "play:", ".play =", "play("),
		isYAML && filekind.InFolder(file, "models", "seeds", "snapshots") && has("tests:", "data_tests:", "unit_tests:", "unique", "not_null"):
		examples = read()
	case hasSuffix(file, ".golden", ".snap"), filekind.InFolder(file, "testdata", "golden", "goldens"):
		return TestData, nil
	case filekind.Of(file) == filekind.Source && IsTestPath(file):
		examples = slices.DeleteFunc(slices.Clone(read()), func(line string) bool { return !isTableRow(line) })
	case hasSuffix(file, ".py", ".ex", ".rs"), filekind.Of(file) == filekind.Prose && IsTestPath(file):
		examples = docTests(file, read())
	}
	if len(examples) == 0 {
		return NoTestForm, nil
	}
	return TestExamples, examples
}

// docTests picks the lines that Python, Elixir and Rust run out of documentation.
func docTests(file string, lines []string) []string {
	var found []string
	isFenced, isRun := false, false
	for _, line := range lines {
		line = strings.TrimSpace(line)
		isRustDoc := path.Ext(file) == ".rs" && hasPrefix(line, "///", "//!")
		if _, info, isFence := strings.Cut(line, "```"); isRustDoc && isFence {
			isFenced = !isFenced
			isRun = isFenced && (info == "" || oneOf(info, "rust should_panic compile_fail"))
		} else if isRustDoc && isRun || hasPrefix(line, ">>> ", "iex> ") {
			found = append(found, line)
		}
	}
	return found
}

// isTableRow spots one case of a table on a line of its own, with any comment on it.
func isTableRow(line string) bool {
	code, _, _ := strings.Cut(line, " // ")
	code, _, _ = strings.Cut(code, " # ")
	code = strings.TrimSpace(code)
	return hasPrefix(code, "[InlineData(", "[TestCase(", "[DataRow(", "#[case", "pytest.param(", "Arguments.of(") ||
		hasPrefix(code, "{", "(", "[") && hasSuffix(code, "},", "),", "],")
}

// StartsApplication reports whether a file of tests has a container put the whole product together,
// so that they run code which they never name.
func StartsApplication(src string) bool {
	return containsAny(src, "@SpringBootTest", "@WebMvcTest", "@WebFluxTest", "@QuarkusTest", "@MicronautTest", "@HiltAndroidTest",
		"WebApplicationFactory", "createNestApplication", "KernelTestCase", "WebTestCase", "XCUIApplication", "IntegrationTestWidgetsFlutterBinding")
}

// DrawsPages reports whether a file is of a sort whose code a browser test may run.
func DrawsPages(file string) bool {
	return hasSuffix(file, ".tsx", ".jsx", ".vue", ".svelte", ".astro", ".razor")
}
