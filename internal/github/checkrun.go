package github

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	gh "github.com/google/go-github/v60/github"

	"github.com/org/checkpoint-action/report"
)

// DefaultCheckName is the name that users make a required check.
const DefaultCheckName = "Checkpoint"

const annotationsPerRequest = 50

// CheckRunSpec identifies a Check Run.
type CheckRunSpec struct {
	Name    string
	HeadSHA string
	// ExternalID tells this run from others of its name on the commit. Where
	// it is empty, StartCheckRun makes one up.
	ExternalID string
	DetailsURL string
}

// CheckRun is a Check Run that exists on GitHub.
type CheckRun struct {
	ID        int64
	Name      string
	URL       string
	Completed bool
}

func checkRunOf(run *gh.CheckRun) CheckRun {
	return CheckRun{ID: run.GetID(), Name: run.GetName(), URL: run.GetHTMLURL(), Completed: run.GetStatus() == "completed"}
}

// PostCheckRun makes a Check Run and completes it.
func (c *Client) PostCheckRun(ctx context.Context, repo Repo, spec CheckRunSpec, content Content) (CheckRun, error) {
	run, err := c.StartCheckRun(ctx, repo, spec)
	if err != nil {
		return CheckRun{}, err
	}
	err = c.CompleteCheckRun(ctx, repo, run, content)
	run.Completed = err == nil
	return run, err
}

// StartCheckRun makes one Check Run, in progress. A caller that may have
// started it before a crash asks FindCheckRun first.
func (c *Client) StartCheckRun(ctx context.Context, repo Repo, spec CheckRunSpec) (CheckRun, error) {
	if spec.ExternalID == "" {
		spec.ExternalID = rand.Text()
	}
	var run CheckRun
	err := c.writeOnce(ctx, func(ctx context.Context) error {
		created, _, err := c.api.Checks.CreateCheckRun(ctx, repo.Owner, repo.Name, gh.CreateCheckRunOptions{
			Name:       spec.Name,
			HeadSHA:    spec.HeadSHA,
			ExternalID: &spec.ExternalID,
			DetailsURL: optional(spec.DetailsURL),
			Status:     new("in_progress"),
		})
		run = checkRunOf(created)
		return err
	}, func() (found bool, err error) {
		run, found, err = c.FindCheckRun(ctx, repo, spec)
		return found, err
	})
	if err != nil {
		return CheckRun{}, fmt.Errorf("starting the Check Run: %w", err)
	}
	return run, nil
}

// FindCheckRun looks for the run with the spec's name, commit and external id.
func (c *Client) FindCheckRun(ctx context.Context, repo Repo, spec CheckRunSpec) (run CheckRun, found bool, err error) {
	runs, err := allPages(func(page gh.ListOptions) ([]*gh.CheckRun, *gh.Response, error) {
		filter := &gh.ListCheckRunsOptions{CheckName: &spec.Name, Filter: new("all"), AppID: optional(c.appID), ListOptions: page}
		listed, response, err := c.api.Checks.ListCheckRunsForRef(ctx, repo.Owner, repo.Name, spec.HeadSHA, filter)
		if err != nil || listed == nil {
			return nil, response, err
		}
		return listed.CheckRuns, response, nil
	})
	if err != nil {
		return CheckRun{}, false, fmt.Errorf("listing Check Runs: %w", err)
	}
	index := slices.IndexFunc(runs, func(run *gh.CheckRun) bool { return run.GetExternalID() == spec.ExternalID })
	if index < 0 {
		return CheckRun{}, false, nil
	}
	return checkRunOf(runs[index]), true, nil
}

// CompleteCheckRun gives the run its annotations and its conclusion. The
// conclusion goes with the last batch, so a completed run lacks nothing. After
// an error or a crash, call it again: it sends only what the run does not have.
func (c *Client) CompleteCheckRun(ctx context.Context, repo Repo, run CheckRun, content Content) error {
	missing, err := c.missingAnnotations(ctx, repo, run, content.Annotations)
	for last := false; err == nil && !last; {
		batch := missing[:min(len(missing), annotationsPerRequest)]
		missing = missing[len(batch):]
		last = len(missing) == 0
		update := content.update(run.Name, batch, last)
		send := func(ctx context.Context) error {
			_, _, err := c.api.Checks.UpdateCheckRun(ctx, repo.Owner, repo.Name, run.ID, update)
			return err
		}
		if len(batch) == 0 {
			err = send(ctx)
			continue
		}
		err = c.writeOnce(ctx, send, func() (bool, error) {
			stillMissing, err := c.missingAnnotations(ctx, repo, run, content.Annotations)
			return err == nil && len(stillMissing) <= len(missing), err
		})
	}
	if err != nil {
		return fmt.Errorf("completing the Check Run: %w", err)
	}
	return nil
}

// missingAnnotations is those of wanted that the run does not have yet.
func (c *Client) missingAnnotations(ctx context.Context, repo Repo, run CheckRun, wanted []report.Annotation) ([]report.Annotation, error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	posted, err := allPages(func(page gh.ListOptions) ([]*gh.CheckRunAnnotation, *gh.Response, error) {
		return c.api.Checks.ListCheckRunAnnotations(ctx, repo.Owner, repo.Name, run.ID, &page)
	})
	if err != nil {
		return nil, err
	}
	// Text is left out of the comparison, since GitHub may store it tidied.
	type place struct {
		path, level string
		line        int
	}
	unmatched := map[place]int{}
	for _, annotation := range posted {
		unmatched[place{annotation.GetPath(), annotation.GetAnnotationLevel(), annotation.GetStartLine()}]++
	}
	var missing []report.Annotation
	for _, annotation := range wanted {
		// JSON carries each invalid byte of a path as U+FFFD, as does a conversion to runes.
		at := place{string([]rune(annotation.Path)), string(annotation.Level), annotation.StartLine}
		if unmatched[at] > 0 {
			unmatched[at]--
		} else {
			missing = append(missing, annotation)
		}
	}
	return missing, nil
}
