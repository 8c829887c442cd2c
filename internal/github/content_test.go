package github_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/org/checkpoint-action/checks"
	"github.com/org/checkpoint-action/internal/github"
	"github.com/org/checkpoint-action/internal/github/githubtest"
)

func post(t *testing.T, content github.Content) githubtest.CheckRun {
	t.Helper()
	f := newFixture(t)
	if _, err := f.client(t, githubtest.WorkflowGrant()).PostCheckRun(t.Context(), shop, f.spec(), content); err != nil {
		t.Fatal(err)
	}
	return f.repo.CheckRuns()[0]
}

func TestOnlyAPassConcludesInSuccess(t *testing.T) {
	t.Parallel()
	for gate, want := range map[checks.Gate]string{"pass": "success", "fail": "failure", "undecided": "action_required", "": "failure"} {
		if got := post(t, github.ResultContent(checks.Result{Gate: gate}, github.Extras{})).Conclusion; got != want {
			t.Errorf("gate %q: got %s, want %s", gate, got, want)
		}
	}
}

func TestAHugeResultIsAcceptedWithItsLinkAndNotes(t *testing.T) {
	t.Parallel()
	result := checks.Result{Gate: checks.GateFail}
	for i := range 200 {
		result.Tasks = append(result.Tasks, checks.Task{
			File: "TASKS.md", Line: i + 1, ID: fmt.Sprint(i), Title: strings.Repeat("語\xff", 300), Verdict: checks.VerdictFailed,
			Findings: []checks.Finding{{Rule: "stub", Severity: checks.SeverityFailure, Path: "a.py", Message: strings.Repeat("語", 30000)}},
		})
	}
	run := post(t, github.ResultContent(result, github.Extras{ReportURL: "https://example.com/report", Notes: []string{"A note."}}))
	if len(run.Annotations) != 400 || !strings.Contains(run.Summary, "(https://example.com/report)") || !strings.HasSuffix(run.Summary, "\n\nA note.\n") {
		t.Errorf("got %d annotations and a summary of %d bytes:\n%.300s", len(run.Annotations), len(run.Summary), run.Summary)
	}
}

func TestAFloodOfTicksCannotUseUpTheRateLimit(t *testing.T) {
	t.Parallel()
	result := checks.Result{Gate: checks.GateFail}
	for i := range 6000 {
		result.Tasks = append(result.Tasks, checks.Task{File: "TASKS.md", Line: i + 1, Verdict: checks.VerdictVerified})
	}
	result.Tasks[5999].Verdict = checks.VerdictFailed
	content := github.ResultContent(result, github.Extras{})
	if len(content.Annotations) != 5000 || content.Annotations[0].StartLine != 6000 || !strings.Contains(content.Summary, "5000 gravest of 6000") {
		t.Errorf("got %d annotations, the first on line %d", len(content.Annotations), content.Annotations[0].StartLine)
	}
}

func TestOversizedTextIsCutBetweenCharacters(t *testing.T) {
	t.Parallel()
	long := "x" + strings.Repeat("語", 30000)
	summary := post(t, github.Content{Conclusion: github.Success, Title: long, Summary: long}).Summary
	if len(summary) < 65530 || !strings.HasSuffix(summary, "語…") {
		t.Errorf("the summary has %d bytes and ends in %q", len(summary), summary[len(summary)-9:])
	}
}

func TestAnErrorFailsWithItsCauseAsText(t *testing.T) {
	t.Parallel()
	run := post(t, github.ErrorContent(errors.New("no branch\n```\n@everyone")))
	if run.Conclusion != "failure" || !strings.Contains(run.Summary, "````text\nno branch\n```\n@everyone\n````") {
		t.Errorf("got %s:\n%s", run.Conclusion, run.Summary)
	}
}
