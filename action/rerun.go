package action

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/org/checkpoint-action/internal/github"
)

const (
	rerunPatience = 30 * time.Minute
	rerunPoll     = 5 * time.Second
)

// rerun runs the pull request's own run again where a review has changed the
// answer: the run that the review started is a check of its own, and does not
// replace that one.
func rerun(ctx context.Context, r runner) (int, error) {
	e, err := readEvent(r)
	if err != nil {
		return 1, err
	}
	if e.name != "pull_request_review" || e.PullRequest == nil {
		return 1, errors.New("this action is for the pull_request_review event; give its job that condition")
	}
	err = rerunIfOutdated(ctx, r, e)
	if github.IsForbidden(err) {
		r.warn("The token may not re-run workflows. On a pull request from a fork, re-run its run by hand or use the Checkpoint App; anywhere else, grant actions: write.")
		return 0, nil
	}
	return 0, err
}

func rerunIfOutdated(ctx context.Context, r runner, e event) error {
	hub, err := connect(r)
	if err != nil {
		return err
	}
	thisRun, err := strconv.ParseInt(r.env("GITHUB_RUN_ID"), 10, 64)
	if err != nil {
		return fmt.Errorf("GITHUB_RUN_ID: %w", err)
	}
	original, found, err := hub.PullRequestRun(ctx, hub.repo, thisRun, github.PullRequest{Number: e.PullRequest.Number, HeadSHA: e.head()})
	if err != nil {
		return err
	}
	if !found {
		r.say("This workflow has no pull_request run on %.10s, so there is nothing to run again.", e.head())
		return nil
	}
	if original, err = awaitEnd(ctx, r, hub, original); err != nil {
		return err
	}
	if original.Conclusion == r.input("result") {
		r.say("The review changes nothing: %s ended in %s too.", original.URL, original.Conclusion)
		return nil
	}
	if err := hub.Rerun(ctx, hub.repo, original); err != nil {
		return err
	}
	r.say("Running %s again.", original.URL)
	return nil
}

// awaitEnd waits for a run that may have read the reviews before this one came,
// since only a finished run can be run again.
func awaitEnd(ctx context.Context, r runner, hub api, run github.WorkflowRun) (github.WorkflowRun, error) {
	if run.Conclusion == "" {
		r.say("Waiting for %s to end.", run.URL)
	}
	patience := time.After(rerunPatience)
	for run.Conclusion == "" {
		select {
		case <-ctx.Done():
			return run, ctx.Err()
		case <-patience:
			return run, fmt.Errorf("%s has not ended after %v; re-run it by hand when it has", run.URL, rerunPatience)
		case <-time.After(rerunPoll):
		}
		var err error
		if run, err = hub.WorkflowRun(ctx, hub.repo, run.ID); err != nil {
			return run, err
		}
	}
	return run, nil
}
