package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/org/checkpoint-action/internal/support/testenv"
)

// BenchmarkVerify times the whole process in turn with git diff, and reports
// medians as ratios. The targets: x-git-diff at most 5.5, x-files at most 3,
// x-ticks at most 10, peak-MB under 100.
func BenchmarkVerify(b *testing.B) {
	binary := testenv.Binary(b)
	usual := testenv.NewLargePullRequest(b, 5000, 50, 10)
	verify := []string{binary, "verify", "--head", "HEAD"}
	runs := []struct {
		repo  *testenv.Repo
		argv  []string
		says  string
		times []time.Duration
	}{
		{repo: usual, argv: []string{"git", "diff", "origin/main...HEAD"}, says: "TASKS.md"},
		{repo: usual, argv: verify, says: "5 tasks failed, 45 verified"},
		{repo: testenv.NewLargePullRequest(b, 50_000, 50, 10), argv: verify, says: "5 tasks failed, 45 verified"},
		{repo: testenv.NewLargePullRequest(b, 5000, 500, 10), argv: verify, says: "50 tasks failed, 450 verified"},
	}
	for b.Loop() {
		for i, run := range runs {
			runs[i].times = append(run.times, timeOf(b, run.repo, run.argv, run.says))
		}
	}
	diff, first := testenv.MedianMS(runs[0].times), testenv.MedianMS(runs[1].times)
	b.ReportMetric(first, "verify-ms")
	b.ReportMetric(first/diff, "x-git-diff")
	b.ReportMetric(testenv.MedianMS(runs[2].times)/first, "x-files")
	b.ReportMetric(testenv.MedianMS(runs[3].times)/first, "x-ticks")
	b.ReportMetric(peakMB(b, usual.Dir, verify), "peak-MB")
}

// peakMB asks GNU time, since a child of this process would be charged with the
// memory that making the repositories took.
func peakMB(b *testing.B, dir string, argv []string) float64 {
	file := filepath.Join(b.TempDir(), "peak")
	cmd := exec.Command(testenv.Tool(b, "time"), append([]string{"--quiet", "--format=%M", "--output=" + file}, argv...)...)
	cmd.Dir = dir
	runErr := cmd.Run() // the gate fails, by design
	text, _ := os.ReadFile(file)
	kilobytes, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		b.Fatal(fmt.Errorf("measuring memory: %w, %w", runErr, err))
	}
	return float64(kilobytes) / 1024
}
