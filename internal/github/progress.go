package github

import (
	"context"
	"fmt"
)

// ShowProgress puts a title and a summary on a run that stays in progress.
func (c *Client) ShowProgress(ctx context.Context, repo Repo, run CheckRun, title, summary string) error {
	update := Content{Title: title, Summary: summary}.update(run.Name, nil, false)
	if _, _, err := c.api.Checks.UpdateCheckRun(ctx, repo.Owner, repo.Name, run.ID, update); err != nil {
		return fmt.Errorf("updating the Check Run: %w", err)
	}
	return nil
}
