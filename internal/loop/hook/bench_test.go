package hook_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/org/checkpoint-action/internal/loop/looptest"
	"github.com/org/checkpoint-action/internal/testenv"
)

// BenchmarkNothingNew times the whole process of a hook with nothing new to
// verify, in turn with git status, in a repository of 5,000 files. The medians
// are reported, and of-budget is hook / (2 × git status + 30 ms): it must stay
// below 1.
func BenchmarkNothingNew(b *testing.B) {
	binary, repo := testenv.Binary(b), largeRepo(b)
	run := func(b *testing.B, program string, args ...string) (string, time.Duration) {
		command := exec.Command(program, args...)
		command.Dir, command.Stdin = repo.Dir, strings.NewReader(`{"session_id": "s"}`)
		start := time.Now()
		out, err := command.CombinedOutput()
		looptest.Must(b, err)
		return string(out), time.Since(start)
	}
	measure := func(b *testing.B, betweenStops func()) {
		var hook, status []time.Duration
		for b.Loop() {
			betweenStops()
			_, took := run(b, "git", "status")
			status = append(status, took)
			out, took := run(b, binary, "hook", "claude")
			if hook = append(hook, took); out != "{}\n" {
				b.Fatalf("the hook said %q", out)
			}
		}
		b.ReportMetric(medianMS(hook), "hook-ms")
		b.ReportMetric(medianMS(status), "status-ms")
		b.ReportMetric(medianMS(hook)/(2*medianMS(status)+30), "of-budget")
	}

	run(b, binary, "hook", "claude")
	if out, _ := run(b, binary, "status"); !strings.Contains(out, "20 tasks verified") {
		b.Fatalf("the first stop should have verified the ticks:\n%s", out)
	}
	b.Run("ticks already verified", func(b *testing.B) { measure(b, func() {}) })

	repo.Git("checkout", "TASKS.md")
	repo.Commit("Code alone", nil)
	b.Run("new edits and no tick", func(b *testing.B) {
		measure(b, func() { repo.Write(testenv.Files{"src/draft.py": "# " + time.Now().String()}) })
	})
}

func medianMS(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}

// largeRepo has 5,000 files of about 5 KB, and 20 honest ticks not yet committed.
func largeRepo(b *testing.B) *testenv.Repo {
	function := func(name string) string {
		return "def " + name + "(items, limit):\n    total = 0\n    for item in items:\n" +
			"        if item > limit:\n            total += item - limit\n    return total\n\n\n"
	}
	base, work, tasks := testenv.Files{}, testenv.Files{}, ""
	for i := range 5000 {
		path := fmt.Sprintf("src/area%d/part%d/unit%d.py", i/1000, i/50, i)
		for n := range 30 {
			base[path] += function(fmt.Sprintf("sum%dx%d", i, n))
		}
		if i%250 == 0 {
			work[path] = base[path] + function(fmt.Sprintf("excess%d", i))
			tasks += fmt.Sprintf("- [x] %d.1 Add the excess `%s:excess%d`\n", i/250+1, path, i)
		}
	}
	base["TASKS.md"], work["TASKS.md"] = strings.ReplaceAll(tasks, "[x]", "[ ]"), tasks
	repo := testenv.NewPullRequest(b, base, nil)
	repo.Write(work)
	return repo
}
