package github

import (
	"context"

	gh "github.com/google/go-github/v60/github"
)

// OtherCheck is a Check Run of another App, such as a CI job.
type OtherCheck struct {
	Name string
	// Conclusion is empty until the run has completed.
	Conclusion Conclusion
}

// OtherChecks lists the latest Check Runs that other Apps have on the commit.
func (c *Client) OtherChecks(ctx context.Context, repo Repo, sha string) ([]OtherCheck, error) {
	runs, err := c.listCheckRuns(ctx, repo, sha, gh.ListCheckRunsOptions{})
	if err != nil {
		return nil, err
	}
	var others []OtherCheck
	for _, run := range runs {
		if run.GetApp().GetID() != c.appID {
			others = append(others, OtherCheck{Name: run.GetName(), Conclusion: Conclusion(run.GetConclusion())})
		}
	}
	return others, nil
}
