package github

import (
	"context"
	"fmt"
	"slices"

	gh "github.com/google/go-github/v60/github"
)

// WorkflowRun is one run of a GitHub Actions workflow.
type WorkflowRun struct {
	ID  int64
	URL string
	// Conclusion is empty until the latest attempt has ended.
	Conclusion string

	workflowID int64
	attempt    int
}

func workflowRunOf(run *gh.WorkflowRun) WorkflowRun {
	return WorkflowRun{ID: run.GetID(), URL: run.GetHTMLURL(), Conclusion: run.GetConclusion(), workflowID: run.GetWorkflowID(), attempt: run.GetRunAttempt()}
}

// WorkflowRun reads a run as it is now.
func (c *Client) WorkflowRun(ctx context.Context, repo Repo, id int64) (WorkflowRun, error) {
	run, _, err := c.api.Actions.GetWorkflowRunByID(ctx, repo.Owner, repo.Name, id)
	if err != nil {
		return WorkflowRun{}, fmt.Errorf("reading workflow run %d: %w", id, err)
	}
	return workflowRunOf(run), nil
}

// PullRequestRun finds the latest run that a pull_request event started on the
// pull request's head, in the workflow that the run siblingID belongs to.
func (c *Client) PullRequestRun(ctx context.Context, repo Repo, siblingID int64, pull PullRequest) (run WorkflowRun, found bool, err error) {
	sibling, err := c.WorkflowRun(ctx, repo, siblingID)
	if err != nil {
		return WorkflowRun{}, false, err
	}
	filter := &gh.ListWorkflowRunsOptions{Event: "pull_request", HeadSHA: pull.HeadSHA, ListOptions: gh.ListOptions{PerPage: pageSize}}
	listed, _, err := c.api.Actions.ListWorkflowRunsByID(ctx, repo.Owner, repo.Name, sibling.workflowID, filter)
	if err != nil {
		return WorkflowRun{}, false, fmt.Errorf("listing workflow runs: %w", err)
	}
	isThisPull := func(other *gh.PullRequest) bool { return other.GetNumber() == pull.Number }
	for _, run := range listed.WorkflowRuns {
		// The run of a fork's pull request lists none.
		if len(run.PullRequests) == 0 || slices.ContainsFunc(run.PullRequests, isThisPull) {
			return workflowRunOf(run), true, nil
		}
	}
	return WorkflowRun{}, false, nil
}

// Rerun starts one more attempt of a run that has ended.
func (c *Client) Rerun(ctx context.Context, repo Repo, run WorkflowRun) error {
	err := c.writeOnce(ctx, func(ctx context.Context) error {
		_, err := c.api.Actions.RerunWorkflowByID(ctx, repo.Owner, repo.Name, run.ID)
		return err
	}, func() (bool, error) {
		now, err := c.WorkflowRun(ctx, repo, run.ID)
		return now.attempt > run.attempt, err
	})
	if err != nil {
		return fmt.Errorf("re-running workflow run %d: %w", run.ID, err)
	}
	return nil
}
