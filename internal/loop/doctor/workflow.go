package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/org/checkpoint-action/internal/loop/setup"
)

// workflowFile is what matters of a GitHub workflow. A field of type any may be
// written as a word, a list or a map.
type workflowFile struct {
	On          any `yaml:"on"`
	Permissions any
	Jobs        map[string]workflowJob
}

type workflowJob struct {
	If          any
	Permissions any
	Steps       []struct{ Uses string }
}

func (v *visit) workflows(context.Context) error {
	names := setup.Workflows(v.ws)
	if len(names) == 0 {
		v.add(Finding{Level: Warning, Message: "no workflow runs Checkpoint on pull requests", Cure: "run `checkpoint init`, unless the App or another CI system does"})
	}
	for _, name := range names {
		text, err := v.ws.ReadText(name)
		if err != nil {
			return err
		}
		findings := examineWorkflow(text)
		for _, finding := range findings {
			finding.Message = name + " " + finding.Message
			v.add(finding)
		}
		if len(findings) == 0 {
			v.ok("%s has the triggers and permissions that it needs", name)
		}
	}
	return nil
}

func examineWorkflow(text string) []Finding {
	var file workflowFile
	if err := yaml.Unmarshal([]byte(text), &file); err != nil {
		return []Finding{{Level: Problem, Message: "cannot be read: " + err.Error(), Cure: "mend it, or replace it with `checkpoint init --force`"}}
	}
	findings, verifies := examineTriggers(asMap(file.On)), false
	for _, name := range slices.Sorted(maps.Keys(file.Jobs)) {
		job := file.Jobs[name]
		if slices.ContainsFunc(job.Steps, func(step struct{ Uses string }) bool {
			return strings.Contains(step.Uses, "/checkpoint-action@") || step.Uses == "./"
		}) {
			findings, verifies = append(findings, examineJob(name, job, file.Permissions)...), true
		}
	}
	if !verifies {
		findings = append(findings, Finding{Level: Warning, Message: "has no step that uses Checkpoint's action", Cure: "add one, or replace it with `checkpoint init --force`"})
	}
	return findings
}

func examineTriggers(on map[string]any) (findings []Finding) {
	note := func(level Level, message, cure string) {
		findings = append(findings, Finding{Level: level, Message: message, Cure: cure})
	}
	if _, ok := on["pull_request_target"]; ok {
		note(Problem, "runs on pull_request_target, which gives a fork's code your secrets", "use pull_request")
	}
	if settings, ok := on["pull_request"]; !ok {
		note(Problem, "does not run on pull requests", "add the trigger pull_request")
	} else {
		filters := asMap(settings)
		if filters["paths"] != nil || filters["paths-ignore"] != nil {
			note(Problem, "filters pull requests by path, so a required check can stay pending", "remove the filter")
		}
		types := asMap(filters["types"])
		if _, onPush := types["synchronize"]; len(types) > 0 && !onPush {
			note(Problem, "does not run when a pull request gets new commits", "add synchronize to the types of pull_request")
		}
		if _, onEdit := types["edited"]; !onEdit {
			note(Warning, "does not run when a pull request is retargeted", "set the types of pull_request to [opened, synchronize, reopened, edited]")
		}
	}
	if _, ok := on["pull_request_review"]; !ok {
		note(Warning, "does not run on a review, so an approval needs a manual re-run", "add the trigger pull_request_review")
	}
	if _, ok := on["merge_group"]; !ok {
		note(Warning, "does not run in a merge queue", "add the trigger merge_group")
	}
	return findings
}

func examineJob(name string, job workflowJob, inherited any) (findings []Finding) {
	if job.If != nil {
		findings = append(findings, Finding{Level: Problem, Message: fmt.Sprintf("gives the job %s an `if`, and a skipped job counts as passed", name), Cure: "remove it"})
	}
	granted := job.Permissions
	if granted == nil {
		granted = inherited
	}
	for _, need := range [][2]string{{"contents", "read"}, {"pull-requests", "read"}, {"checks", "write"}} {
		has := asMap(granted)[need[0]]
		if word, ok := granted.(string); ok {
			has = strings.TrimSuffix(word, "-all")
		}
		if has == "write" || has == need[1] {
			continue
		}
		finding := Finding{Level: Problem, Message: fmt.Sprintf("does not grant the job %s %s: %s", name, need[0], need[1]), Cure: "add that under the job's permissions"}
		if granted == nil {
			finding.Level = Warning // the repository's default may grant it
		}
		findings = append(findings, finding)
	}
	return findings
}

// asMap takes a word or a list of words for a map's keys.
func asMap(value any) map[string]any {
	keys := map[string]any{}
	switch value := value.(type) {
	case map[string]any:
		return value
	case string:
		keys[value] = nil
	case []any:
		for _, key := range value {
			keys[fmt.Sprint(key)] = nil
		}
	}
	return keys
}
