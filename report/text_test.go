package report_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/org/checkpoint-action/checks"
	"github.com/org/checkpoint-action/report"
)

func TestColourAddsNothingButColour(t *testing.T) {
	var coloured strings.Builder
	if err := report.WriteText(&coloured, sampleResult(), report.TextOptions{Color: true}); err != nil {
		t.Fatal(err)
	}
	stripped := regexp.MustCompile(`\x1b\[[0-9;]+m`).ReplaceAllString(coloured.String(), "")
	if stripped == coloured.String() {
		t.Error("there is no colour")
	}
	if plain := render(t, "report.txt", sampleResult()); stripped != plain {
		t.Errorf("without its colours it reads:\n%s\nwant:\n%s", stripped, plain)
	}
}

func TestTitlesLineUpAfterWideCharacters(t *testing.T) {
	result := sampleResult()
	text := render(t, "report.txt", result)
	columns := map[int]bool{}
	for _, task := range result.Tasks {
		before, _, _ := strings.Cut(text, task.Title)
		columns[uniseg.StringWidth(before[strings.LastIndex(before, "\n")+1:])] = true
	}
	if len(columns) != 1 {
		t.Errorf("titles start in the columns %v:\n%s", columns, text)
	}
}

func TestManyPassesTakeALineEachAfterTheFailures(t *testing.T) {
	text := render(t, "report.txt", largeResult(500))
	firstPass := strings.Index(text, "✓")
	if strings.LastIndex(text, "✗") > firstPass {
		t.Error("a failure comes after a pass")
	}
	passes, _, _ := strings.Cut(text[firstPass:], "\n\n")
	if got := strings.Count(passes, "\n") + 1; got != 450 {
		t.Errorf("450 passes take %d lines", got)
	}
}

func TestLongCodeAndOutputAreCutAroundWhatMatters(t *testing.T) {
	result := sampleResult()
	stub := &result.Tasks[1].Findings[1]
	stub.Line, stub.EndLine = 51, 0
	stub.Excerpt = &checks.Excerpt{FirstLine: 1, Lines: strings.Fields(strings.Repeat("before ", 50) + "culprit " + strings.Repeat("x", 1<<20) + strings.Repeat(" after", 50))}
	result.Runs[3].Output = strings.Repeat("noise\n", 5000) + "the reason\n"
	text := render(t, "report.txt", result)
	for _, want := range []string{"> 51 │ culprit", "4981 earlier lines", "the reason"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
	if len(text) > 4000 {
		t.Errorf("the text has %d bytes", len(text))
	}
}

func TestHeadlineExplainsTheGate(t *testing.T) {
	tasks := func(verdicts ...checks.Verdict) (all []checks.Task) {
		for _, verdict := range verdicts {
			all = append(all, checks.Task{Verdict: verdict})
		}
		return all
	}
	onChange := func(severity checks.Severity, hold checks.Hold) []checks.Finding {
		return []checks.Finding{{Severity: severity, Hold: hold}}
	}
	for want, result := range map[string]checks.Result{
		"No newly ticked tasks":     {Gate: checks.GatePass},
		"2 tasks verified":          {Gate: checks.GatePass, Tasks: tasks(checks.VerdictVerified, checks.VerdictVerified)},
		"1 task failed, 1 verified": {Gate: checks.GateFail, Tasks: tasks(checks.VerdictVerified, checks.VerdictFailed)},
		"1 task needs review":       {Gate: checks.GateUndecided, Tasks: tasks(checks.VerdictNeedsReview)},
		"2 tasks need review":       {Gate: checks.GateUndecided, Tasks: tasks(checks.VerdictNeedsReview, checks.VerdictNeedsReview)},
		"1 task unverified; strict mode accepts no unverified task": {
			Gate: checks.GateFail, Policy: checks.Policy{Strict: true}, Tasks: tasks(checks.VerdictUnverified)},
		"No newly ticked tasks; 1 failure on the change as a whole": {
			Gate: checks.GateFail, Findings: onChange(checks.SeverityFailure, "")},
		"No newly ticked tasks; 1 warning on the change as a whole": {
			Gate: checks.GatePass, Findings: onChange(checks.SeverityWarning, "")},
		"No newly ticked tasks; a review is pending": {
			Gate: checks.GateUndecided, Findings: onChange(checks.SeverityWarning, checks.HoldReview)},
		"No newly ticked tasks; some evidence could not be gathered": {
			Gate: checks.GateUndecided, Findings: onChange(checks.SeverityWarning, checks.HoldEvidence)},
	} {
		if got := report.Headline(result); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTasksThatNameNothingShareOneNotice(t *testing.T) {
	result := checks.Result{Gate: checks.GatePass}
	for line, title := range []string{"Tidy up", "Make it fast", "Tell the team"} {
		result.Tasks = append(result.Tasks, checks.Task{
			File: "TODO.md", Line: line + 1, Title: title, Verdict: checks.VerdictUnverified,
			Findings: []checks.Finding{{Rule: "nothing-to-check", Severity: checks.SeverityNotice, Path: "TODO.md", Line: line + 1, Message: "it names nothing"}},
		})
	}
	var out strings.Builder
	if err := report.WriteText(&out, result, report.TextOptions{}); err != nil {
		t.Fatal(err)
	}
	if text := out.String(); strings.Count(text, "TODO.md:") != 3 || strings.Count(text, "[nothing-to-check]") != 1 {
		t.Errorf("want three tasks and one notice:\n%s", text)
	}
}
