package decide

import (
	"strings"
	"sync"

	"github.com/org/checkpoint-action/internal/engine/signal"
)

// Outcome is what a fact weighs.
type Outcome struct {
	Severity Severity
	Hold     Hold
}

var (
	notice    = Outcome{Severity: Notice}
	warning   = Outcome{Severity: Warning}
	failure   = Outcome{Severity: Failure}
	undecided = Outcome{Warning, HoldEvidence}
	review    = Outcome{Warning, HoldReview}
)

// Scale gives the outcome for each strength that a rule's facts can have.
type Scale map[signal.Strength]Outcome

// Row is one rule. A nil Scale means that it does not apply there.
type Row struct {
	Rule                       signal.Rule
	Summary                    string
	Declared, Inferred, Change Scale
	// OnlyConfirms is set where its facts, beside another rule's warning or failure, are shown as notices.
	OnlyConfirms bool
	// Cited is what a sound citation does to its facts.
	Cited Lift
}

// The usual scales. On a graded one, two strong facts together are a failure too.
var (
	exact    = Scale{signal.Conclusive: failure}
	graded   = Scale{signal.Conclusive: failure, signal.Strong: warning, signal.Weak: warning, signal.Slight: notice, signal.Hint: notice}
	weighty  = Scale{signal.Conclusive: failure, signal.Strong: warning, signal.Weak: warning}
	advisory = Scale{signal.Weak: warning}
	noted    = Scale{signal.Hint: notice}
	reviewed = Scale{signal.ForReview: review}
)

// Table is the one place where a fact gets its severity.
var Table = []Row{
	{Rule: signal.TargetMissing, Cited: PutToReview, Declared: exact, Inferred: graded,
		Summary: "A named file, folder or range of lines is absent, empty or outside the repository."},
	{Rule: signal.SymbolMissing, Cited: PutToReview, Declared: Scale{signal.Conclusive: failure, signal.Weak: warning}, Inferred: graded,
		Summary: "A named function, type or other symbol is not defined. A comment or a string does not count."},
	{Rule: signal.RouteMissing, Cited: PutToReview, Inferred: graded,
		Summary: "No router registers a promised route, or nothing mounts its router."},
	{Rule: signal.DependencyMissing, Cited: PutToReview, Inferred: advisory,
		Summary: "No manifest lists a package that the task says it adds."},
	{Rule: signal.WorkMissing, Cited: Answered, Inferred: Scale{signal.Strong: warning, signal.Weak: warning}, OnlyConfirms: true,
		Summary: "Neither the change nor the code at head speaks of what the task describes."},
	{Rule: signal.TargetRemains, Declared: exact, Inferred: weighty,
		Summary: "The task says that a file, symbol, route or package was removed or replaced, and it is still there."},
	{Rule: signal.TargetUnchanged, Cited: Answered, Declared: advisory, Inferred: Scale{signal.Strong: warning, signal.Weak: warning, signal.Hint: notice},
		Summary: "A target exists, but the change does nothing to its code, or adds only what has no effect. The work may have landed earlier."},
	{Rule: signal.Stub, Declared: Scale{signal.Conclusive: failure, signal.Weak: warning}, Inferred: graded,
		Summary: "The task's code is empty, only says \"not implemented\", only logs, fakes its result, or hands its work to such code."},
	{Rule: signal.Todo, Declared: Scale{signal.Strong: failure, signal.Hint: notice}, Inferred: Scale{signal.Strong: warning, signal.Weak: warning, signal.Slight: notice, signal.Hint: notice},
		Summary: "The change adds a TODO, FIXME, XXX or HACK comment, or one of stub_markers, to the task's code, or says there that it will do for now. One that cites a ticket is a hint."},
	{Rule: signal.TestMissing, Cited: Answered, Inferred: Scale{signal.Conclusive: failure, signal.Strong: warning, signal.Weak: warning, signal.Slight: notice},
		Summary: "The task promises a test, and no test has its name, its subject or its words."},
	{Rule: signal.TestPlaceholder, Declared: weighty, Inferred: weighty,
		Summary: "The task's tests are empty, always true, always skip or fail, catch their own failure, accept any outcome, assert nothing, or check only their own values."},
	{Rule: signal.TestOffSubject, Inferred: Scale{signal.Strong: warning},
		Summary: "The task's tests never run the code that they were to be about, or test their own copy or mock of it."},
	{Rule: signal.Unused, Declared: advisory, Inferred: weighty,
		Summary: "Only tests, examples and re-exports refer to code that the task says is put to use, or its work is a private function that nothing calls. Once the rule is set under [rules], that goes for all new code."},
	{Rule: signal.ImportMissing, Declared: Scale{signal.Strong: warning}, Inferred: Scale{signal.Strong: warning},
		Summary: "The task's code imports a module of the project that does not exist, or a name that nobody wrote."},
	{Rule: signal.NotCompiled, Declared: Scale{signal.Strong: warning}, Inferred: Scale{signal.Strong: warning},
		Summary: "The task's new file is part of no build."},
	{Rule: signal.ConflictMarkers, Declared: exact, Inferred: exact,
		Summary: "The task's file has the markers of an unresolved merge."},
	{Rule: signal.CodeElided, Declared: Scale{signal.Strong: warning}, Inferred: Scale{signal.Strong: warning},
		Summary: "The change replaces code in the task's file with a comment such as \"the rest is unchanged\"."},
	{Rule: signal.Unreadable, Declared: advisory, Inferred: Scale{signal.Weak: warning, signal.Slight: notice}, Change: Scale{signal.Unsettled: undecided},
		Summary: "The task's code cannot be looked into: it is oversized, minified, binary, in Git LFS or in a submodule, or it does not parse. Or the clone lacks a file that was to be searched."},
	{Rule: signal.DependsOpen, Declared: Scale{signal.Weak: failure}, Inferred: advisory,
		Summary: "A task that this one depends on is not done."},
	{Rule: signal.ChildrenOpen, Declared: advisory, Inferred: advisory,
		Summary: "A sub-task is not done, and is neither optional nor dropped."},
	{Rule: signal.BadTerms, Declared: Scale{signal.Unsettled: undecided},
		Summary: "The task's terms cannot be understood: a verify field that is no level, an unknown dependency or waived rule, or verify: tests with no test."},
	{Rule: signal.NothingToCheck, Declared: Scale{signal.Unsettled: undecided}, Inferred: noted,
		Summary: "Nothing shows the task done, and nothing shows it undone. The finding says what was looked for."},
	{Rule: signal.NoTrace, Inferred: noted,
		Summary: "The task leaves no trace in a repository, as running the tests or a review does, so it is skipped."},
	{Rule: signal.TestFailed, Declared: exact, Inferred: Scale{signal.Conclusive: failure, signal.Weak: warning},
		Summary: "A named test failed twice or did not end in time, the job reports it failed, or the CI check that stands in for it failed. On an inferred task it is conclusive only under inferred = required."},
	{Rule: signal.TestNotRun, Declared: Scale{signal.Conclusive: failure, signal.Weak: warning, signal.Unsettled: undecided, signal.ForReview: review},
		Inferred: Scale{signal.Conclusive: failure, signal.Weak: warning, signal.Hint: notice, signal.Unsettled: undecided, signal.ForReview: review},
		Summary:  "A named test is missing, skipped or expected to fail, its runner reported no result, or it could not be run. On an inferred task it is a hint, unless inferred = required."},
	{Rule: signal.TestFlaky, Declared: advisory, Inferred: Scale{signal.Weak: warning, signal.Hint: notice},
		Summary: "A named test failed, and passed on the second try."},
	{Rule: signal.TestVacuous, Declared: advisory, Inferred: advisory,
		Summary: "The named tests still pass when the task's new functions are blanked and its changed ones put back, or when the function that they are about is blanked."},
	{Rule: signal.TestInputHardcoded, Declared: advisory, Inferred: advisory,
		Summary: "New code answers a test's literal input with a constant."},
	{Rule: signal.TestWeakened, Declared: reviewed, Inferred: reviewed, Change: Scale{signal.Weak: warning, signal.Hint: notice},
		Summary: "A named test that the base had passes only in its new form, or a change with new ticks deletes, skips, hides or strips other tests."},
	{Rule: signal.NotCovered, Declared: noted, Inferred: noted,
		Summary: "The job's coverage shows that the new code of one of the task's functions never ran."},
	{Rule: signal.TermsChanged, Declared: reviewed, Inferred: reviewed, Change: Scale{signal.Weak: warning, signal.ForReview: review},
		Summary: "The change lowers a task's terms or rewords it to ask for less, and the base's terms do not hold. Or it lowers the level of an open task, or deletes one with verify: human."},
	{Rule: signal.ReviewPending, Declared: reviewed, Inferred: reviewed, Change: reviewed,
		Summary: "Only a reviewer can accept the task: it has verify: human, it waives a finding, or it cites other code for a missing name."},
	{Rule: signal.StubUnclaimed, Change: noted,
		Summary: "A change with new ticks adds a stub that none of them accounts for."},
	{Rule: signal.CheckFailed, Change: Scale{signal.Conclusive: failure, signal.Weak: warning, signal.Unsettled: undecided},
		Summary: "A configured check does not hold, or could not be run."},
	{Rule: signal.CheckDelegated, Change: noted,
		Summary: "A configured check was not run, and the CI check that stands in for it passed."},
	{Rule: signal.ProtectedChanged, Change: Scale{signal.Weak: warning, signal.Hint: notice},
		Summary: "The change touches a protected file. Runs use the base's version until a reviewer approves. A new test file is only a hint."},
	{Rule: signal.BadConfig, Change: exact,
		Summary: "The change would merge an invalid configuration, which would stop every later pull request."},
	{Rule: signal.PolicyChanged, Change: Scale{signal.Weak: warning, signal.ForReview: review},
		Summary: "The change edits the configuration. It is still judged by the base's, unless that one is invalid."},
	{Rule: signal.LogRewritten, Change: advisory,
		Summary: "The change edits or deletes an entry of AGENT_LOG.md. Moving entries whole into AGENT_LOG_*.md, where branches keep theirs too, is archiving."},
	{Rule: signal.TaskRemoved, Declared: advisory, Inferred: advisory, Change: advisory,
		Summary: "The change deletes a declared task that was not done, or deletes open tasks as it ticks their parent or archives their list."},
	{Rule: signal.DoneTaskBroken, Change: advisory,
		Summary: "The change removes, or turns into a stub, the target of a declared task that was done before."},
	{Rule: signal.TickUnread, Change: Scale{signal.Weak: warning, signal.Hint: notice, signal.Unsettled: undecided},
		Summary: "Something that may be a tick was not judged: a box in an odd place or with an unknown mark, or a list that could not be read."},
	{Rule: signal.IssueOpen, Change: noted,
		Summary: "An issue that the pull request closes has open tasks."},
	{Rule: signal.BadEncoding, Change: advisory,
		Summary: "A task file or the configuration is not UTF-8 and has no byte order mark. A name that could not be read fails nothing."},
	{Rule: signal.UnclosedFence, Change: advisory,
		Summary: "A code fence or comment in a task file never closes, and hides the ticks below it."},
	{Rule: signal.TicksElsewhere, Change: noted,
		Summary: "A Markdown file that is no task file has new ticks, which were not judged."},
}

var rows = sync.OnceValue(func() map[signal.Rule]Row {
	byRule := map[signal.Rule]Row{}
	for _, row := range Table {
		byRule[row.Rule] = row
	}
	return byRule
})

// outcome looks a strength up. One that the scale lacks is a warning: a fact is never lost, and never blocks by oversight.
func (s Scale) outcome(strength signal.Strength) Outcome {
	if outcome, ok := s[strength]; ok {
		return outcome
	}
	if strength <= signal.Slight {
		return notice
	}
	return warning
}

// String says in words what the scale gives, as in "failure if conclusive, else warning".
func (s Scale) String() string {
	var parts []string
	var outcomes []Outcome
	strengths := map[Outcome][]string{}
	for _, strength := range []signal.Strength{signal.Conclusive, signal.Strong, signal.Weak, signal.Slight, signal.Hint, signal.Unsettled, signal.ForReview} {
		if outcome, ok := s[strength]; ok {
			if strengths[outcome] = append(strengths[outcome], strength.String()); len(strengths[outcome]) == 1 {
				outcomes = append(outcomes, outcome)
			}
		}
	}
	for _, outcome := range outcomes {
		text := string(outcome.Severity)
		switch {
		case outcome == undecided:
			text = "gate undecided"
		case outcome == review:
			text = "needs a review"
		case len(outcomes) > 1:
			text += " (" + strings.Join(strengths[outcome], ", ") + ")"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "; ")
}
