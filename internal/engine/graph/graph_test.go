package graph_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change/changetest"
	"github.com/org/checkpoint-action/internal/support/testenv"
)

func graphOf(t *testing.T, files testenv.Files) *graph.Graph {
	t.Helper()
	return graph.New(t.Context(), changetest.Of(t, nil, files), &words.Lexicon{})
}

func definition(t *testing.T, g *graph.Graph, name string) graph.Place {
	t.Helper()
	places, _ := g.Definitions(g.Tree(), name, graph.IsProduct)
	if len(places) != 1 {
		t.Fatalf("%s has %d definitions", name, len(places))
	}
	return places[0]
}

func TestWhoUsesADefinition(t *testing.T) {
	t.Parallel()
	g := graphOf(t, testenv.Files{
		"src/fees.ts": "export function called() { return now(); }\nexport function tested() { return now(); }\n" +
			"export function imported() { return now(); }\nexport function remarked() { return now(); }\nexport function main() { return now(); }\n",
		"src/index.ts":     "export { tested } from './fees';\n",
		"src/desk.ts":      "import { called, imported } from './fees';\n// remarked()\ncalled();\n",
		"src/fees.test.ts": "import { tested } from './fees';\ntest('a', () => expect(tested()).toBe(1));\n",
	})
	for name, want := range map[string]bool{"called": false, "tested": true, "imported": true, "remarked": true, "main": false} {
		if got := g.Users(g.Tree(), definition(t, g, name)).IsNone(); got != want {
			t.Errorf("%s is surely unused: got %v", name, got)
		}
	}
}

func TestTooManyFilesLeaveAUseUnknown(t *testing.T) {
	t.Parallel()
	files := testenv.Files{"fees.py": "def late_fee(days):\n    return days * 2\n"}
	for i := range 70 {
		files[fmt.Sprintf("desk%d.py", i)] = "from fees import late_fee\n"
	}
	g := graphOf(t, files)
	if file := g.FileAt("fees.py"); g.Users(g.Tree(), graph.Of(file, file.Syntax().Definitions()[0])).IsNone() {
		t.Error("a search that was cut short called it unused")
	}
}

func TestACallIsFollowedThroughAReExport(t *testing.T) {
	t.Parallel()
	g := graphOf(t, testenv.Files{
		"app.js":        "import { send } from './mail';\nimport { format } from 'date-fns';\n",
		"package.json":  `{"dependencies": {"date-fns": "4"}}`,
		"mail/index.js": "export * from './smtp';\n",
		"mail/smtp.js":  "export function send(text) { socket.write(text); }\n",
	})
	app := g.FileAt("app.js")
	if resolution, places := g.Resolve(app, syntax.Call{Name: "send"}); resolution != graph.Defined || places[0].File.Path != "mail/smtp.js" {
		t.Errorf("send leads to %v, %v", resolution, places)
	}
	for name, want := range map[string]graph.Resolution{"format": graph.External, "alert": graph.Unknown} {
		if got, _ := g.Resolve(app, syntax.Call{Name: name}); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestWhichRoutesAreRegistered(t *testing.T) {
	t.Parallel()
	g := graphOf(t, testenv.Files{
		"app.js":          "const app = require('express')();\napp.use('/api/loans', require('./routes/loans'));\n",
		"routes/loans.js": "const router = require('express').Router();\nrouter.post('/:id/renew', renew);\n",
	})
	for route, want := range map[[2]string]graph.Registration{
		{"POST", "/api/loans/{loan}/renew"}:   graph.Registered,
		{"GET", "/api/loans/{loan}/renew"}:    graph.OtherMethod,
		{"DELETE", "/api/loans/{loan}/renew"}: graph.LacksMethod,
		{"POST", "/api/loans/{loan}/waive"}:   graph.Unregistered,
	} {
		if got, _, _ := g.Route(route[0], route[1]); got != want {
			t.Errorf("%v: got %v, want %v", route, got, want)
		}
	}
	if got, _, _ := graphOf(t, testenv.Files{"app.js": "http.createServer(serve);\n"}).Route("GET", "/loans"); got != graph.MaybeRegistered {
		t.Errorf("with no router that is understood: got %v", got)
	}
}

func TestWhatTestsReach(t *testing.T) {
	t.Parallel()
	const imports = "from till import Till\n\n"
	g := graphOf(t, testenv.Files{
		"till.py":        "class Till:\n    def total(self):\n        return sum(self.rows)\n",
		"test_runs.py":   imports + "def test_a():\n    assert Till().total() == 0\n",
		"test_builds.py": imports + "def test_a():\n    assert Till()\n",
		"test_copy.py":   "class Till:\n    def total(self):\n        return 0\n\ndef test_a():\n    assert Till().total() == 0\n",
		"test_remote.py": "import subprocess\n" + imports + "def test_a():\n    assert subprocess.run(['till']).returncode == 0\n",
	})
	for name, want := range map[string]graph.Reach{"test_runs.py": graph.MayRun, "test_builds.py": graph.OnlyBuilds, "test_copy.py": graph.OwnCopy, "test_remote.py": graph.MayRun} {
		if got := g.Reaches(g.FileAt(name), definition(t, g, "Till")); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestAnIndexListsEachFileOnceHoweverManyNamesLieBetween(t *testing.T) {
	var filler strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&filler, "name%d = 0\n", i)
	}
	g := graphOf(t, testenv.Files{
		"a.py": "due_date = 1\n" + filler.String() + "due_date = 2\n", "b.py": "# due_date\n", "c.ts": "const dueDate = name7;\n",
	})
	for name, want := range map[string][]string{"DueDate": {"a.py", "c.ts"}, "name49999": {"a.py"}, "name50000": nil} {
		var got []string
		for _, entry := range g.Tree().Naming(name) {
			got = append(got, entry.Path)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s is in %v, want %v", name, got, want)
		}
	}
}
