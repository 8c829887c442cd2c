package github

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	gh "github.com/google/go-github/v60/github"

	"github.com/org/checkpoint-action/report"
)

// DefaultCheckName is the name that users make a required check.
const DefaultCheckName = "Checkpoint"

// CheckRunSpec identifies a Check Run.
type CheckRunSpec struct {
	Name    string
	HeadSHA string
	// ExternalID tells this run from others of its name on the commit. Where
	// it is empty, one is made up.
	ExternalID string
}

// CheckRun is a Check Run that exists on GitHub.
type CheckRun struct {
	ID   int64
	Name string
	URL  string
}

func checkRunOf(run *gh.CheckRun) CheckRun {
	return CheckRun{ID: run.GetID(), Name: run.GetName(), URL: run.GetHTMLURL()}
}

// PostCheckRun makes a completed Check Run. Where the annotations fit in one
// batch that is one request, so no failure can leave the run in progress.
func (c *Client) PostCheckRun(ctx context.Context, repo Repo, spec CheckRunSpec, content Content) (CheckRun, error) {
	batch, rest := nextBatch(content.Annotations)
	run, err := c.createCheckRun(ctx, repo, spec, content.update(spec.Name, batch, len(rest) == 0))
	if err != nil || len(rest) == 0 {
		return run, err
	}
	return run, c.conclude(ctx, repo, run, content, rest)
}

// StartCheckRun makes one Check Run, in progress. A caller that may have
// started it before a crash asks FindCheckRun first.
func (c *Client) StartCheckRun(ctx context.Context, repo Repo, spec CheckRunSpec) (CheckRun, error) {
	return c.createCheckRun(ctx, repo, spec, gh.UpdateCheckRunOptions{})
}

func (c *Client) createCheckRun(ctx context.Context, repo Repo, spec CheckRunSpec, state gh.UpdateCheckRunOptions) (CheckRun, error) {
	if spec.ExternalID == "" {
		spec.ExternalID = rand.Text()
	}
	var run CheckRun
	err := c.writeOnce(ctx, func(ctx context.Context) error {
		created, _, err := c.api.Checks.CreateCheckRun(ctx, repo.Owner, repo.Name, gh.CreateCheckRunOptions{
			Name:       spec.Name,
			HeadSHA:    spec.HeadSHA,
			ExternalID: &spec.ExternalID,
			DetailsURL: state.DetailsURL,
			Status:     cmp.Or(state.Status, new("in_progress")),
			Conclusion: state.Conclusion,
			Output:     state.Output,
		})
		run = checkRunOf(created)
		return err
	}, func() (found bool, err error) {
		run, found, err = c.FindCheckRun(ctx, repo, spec)
		return found, err
	})
	if err != nil {
		return CheckRun{}, fmt.Errorf("making the Check Run: %w", err)
	}
	return run, nil
}

// FindCheckRun looks for the run with the spec's name, commit and external id.
func (c *Client) FindCheckRun(ctx context.Context, repo Repo, spec CheckRunSpec) (run CheckRun, found bool, err error) {
	runs, err := c.listCheckRuns(ctx, repo, spec.HeadSHA, gh.ListCheckRunsOptions{CheckName: &spec.Name, Filter: new("all"), AppID: optional(c.appID)})
	if err != nil && !isUnserved(err) {
		return CheckRun{}, false, err
	}
	index := slices.IndexFunc(runs, func(run *gh.CheckRun) bool { return run.GetExternalID() == spec.ExternalID })
	if index < 0 {
		return CheckRun{}, false, nil
	}
	return checkRunOf(runs[index]), true, nil
}

func (c *Client) listCheckRuns(ctx context.Context, repo Repo, sha string, filter gh.ListCheckRunsOptions) ([]*gh.CheckRun, error) {
	runs, err := allPages(func(page gh.ListOptions) ([]*gh.CheckRun, *gh.Response, error) {
		filter.ListOptions = page
		listed, response, err := c.api.Checks.ListCheckRunsForRef(ctx, repo.Owner, repo.Name, sha, &filter)
		if err != nil || listed == nil {
			return nil, response, err
		}
		return listed.CheckRuns, response, nil
	})
	if err != nil {
		return nil, fmt.Errorf("listing the commit's Check Runs: %w", err)
	}
	return runs, nil
}

// ShowProgress puts a title and a summary on a run that stays in progress.
func (c *Client) ShowProgress(ctx context.Context, repo Repo, run CheckRun, title, summary string) error {
	update := Content{Title: title, Summary: summary}.update(run.Name, nil, false)
	if _, _, err := c.api.Checks.UpdateCheckRun(ctx, repo.Owner, repo.Name, run.ID, update); err != nil {
		return fmt.Errorf("updating the Check Run: %w", err)
	}
	return nil
}

// CompleteCheckRun gives a run that has no annotations yet its content.
func (c *Client) CompleteCheckRun(ctx context.Context, repo Repo, run CheckRun, content Content) error {
	return c.conclude(ctx, repo, run, content, content.Annotations)
}

// ResumeCheckRun is CompleteCheckRun after an error or a crash: it sends only
// what the run does not have.
func (c *Client) ResumeCheckRun(ctx context.Context, repo Repo, run CheckRun, content Content) error {
	missing, err := c.missingAnnotations(ctx, repo, run, content.Annotations)
	if err != nil {
		return err
	}
	return c.conclude(ctx, repo, run, content, missing)
}

// conclude sends those of the content's annotations that are missing. The
// conclusion goes with the last batch, so a completed run lacks nothing.
func (c *Client) conclude(ctx context.Context, repo Repo, run CheckRun, content Content, missing []report.Annotation) error {
	for {
		batch, rest := nextBatch(missing)
		err := c.writeOnce(ctx, func(ctx context.Context) error {
			_, _, err := c.api.Checks.UpdateCheckRun(ctx, repo.Owner, repo.Name, run.ID, content.update(run.Name, batch, len(rest) == 0))
			return err
		}, func() (bool, error) {
			if len(batch) == 0 {
				return false, nil // Sending it again doubles nothing.
			}
			stillMissing, err := c.missingAnnotations(ctx, repo, run, content.Annotations)
			return err == nil && len(stillMissing) <= len(rest), err
		})
		if err != nil {
			return fmt.Errorf("completing the Check Run: %w", err)
		}
		if missing = rest; len(missing) == 0 {
			return nil
		}
	}
}
