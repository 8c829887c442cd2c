package testrun

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
)

// runScript runs a command that a task wrote, amended so that each runner in
// it reports on every test.
func (s *session) runScript(ctx context.Context, script string) (Outcome, error) {
	rewriter := rewriter{session: s, dir: "."}
	amended := rewriter.rewrite(script, 0)
	if len(rewriter.steps) == 0 {
		rewriter.adoptJUnit(script)
	}
	for _, st := range rewriter.steps {
		if err := st.runner.prepare(st.job); err != nil {
			return unprepared(err)
		}
	}

	command := Command{Script: amended, Dir: ".", Env: scriptEnv()}
	ran, err := s.execute(ctx, command, rewriter.steps, 1)
	if err != nil {
		return Outcome{}, err
	}
	outcome := ran.judgeScript(rewriter.named)
	outcome.Runner = runnerName(rewriter.steps)
	return outcome, nil
}

// scriptEnv keeps launchers from changing the read-only dependency folders.
func scriptEnv() []string {
	return []string{"CI=true", "NO_COLOR=1", noBytecode, "UV_NO_SYNC=1", "npm_config_update_notifier=false"}
}

// judgeScript says what became of a whole command, and of the tests that it
// names one by one.
func (e *execution) judgeScript(named []Spec) Outcome {
	if len(e.steps) == 0 {
		return e.judgeExitCode()
	}
	outcome, _ := e.judge(Spec{})
	if outcome.Status == Missing && len(e.unsound) == 0 {
		outcome.Reason = "the command selected no test"
		if e.exit.Code != 0 {
			outcome.Reason = explained(outcome.Reason, Telling(e.output))
		}
	}
	if outcome.Status != Passed {
		return outcome
	}
	for _, spec := range named {
		if one, _ := e.judge(spec); one.Status != Passed {
			outcome.Status, outcome.Reason = one.Status, spec.String()+": "+one.Reason
			break
		}
	}
	return outcome
}

func (e *execution) judgeExitCode() Outcome {
	switch cure := e.lacks(e.output); {
	case e.exit.TimedOut:
		return Outcome{Status: TimedOut, Reason: e.tooSlow()}
	case e.exit.Code == 0:
		return Outcome{Status: ExitedZero}
	case cure != "":
		return Outcome{Status: NotInstalled, Reason: cure}
	}
	return Outcome{Status: Failed, Reason: explained(fmt.Sprintf("it ended with exit code %d", e.exit.Code), Telling(e.output))}
}

// adoptJUnit reads the configured reports after a command that starts the
// configured program. Any other command could simply have written them.
func (r *rewriter) adoptJUnit(script string) {
	junit := r.session.options.JUnit
	configured, written := strings.Fields(junit.Command), strings.Fields(script)
	if len(configured) == 0 || len(written) == 0 {
		return
	}
	shared := 1
	if isLauncher(configured[0]) {
		shared = min(2, len(configured))
	}
	if slices.Equal(configured[:shared], written[:min(shared, len(written))]) {
		r.steps = []step{{runner: junit, job: r.session.newJob(".")}}
	}
}

// Mentions lists the tests that a command names by their paths, as far as can
// be told without running it.
func Mentions(script string, exists func(path string) bool) []Spec {
	var specs []Spec
	dir := "."
	for _, c := range parseCalls(script) {
		if to, ok := c.changesDir(dir); ok {
			dir = to
			continue
		}
		first := len(specs)
		for _, word := range c.words[1:] {
			file, name, _ := strings.Cut(strings.TrimSuffix(word, "/..."), "::")
			isPath := name != "" || looksLikeTests(file) && path.Ext(file) != "" && !strings.ContainsAny(file, "*?=|$")
			if file != "" && file[0] != '-' && (isPath || exists(path.Join(dir, file))) {
				specs = append(specs, Spec{Path: path.Join(dir, file), Name: name})
			}
		}
		if name := goRunName(c.words); name != "" && len(specs) == first+1 {
			specs[first].Name = name
		}
	}
	return specs
}
