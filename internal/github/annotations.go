package github

import (
	"context"
	"fmt"

	gh "github.com/google/go-github/v60/github"

	"github.com/org/checkpoint-action/report"
)

// annotationsPerRequest is GitHub's limit. Each request adds to the earlier ones.
const annotationsPerRequest = 50

func nextBatch(annotations []report.Annotation) (batch, rest []report.Annotation) {
	size := min(len(annotations), annotationsPerRequest)
	return annotations[:size], annotations[size:]
}

// missingAnnotations is those of wanted that the run does not have yet.
func (c *Client) missingAnnotations(ctx context.Context, repo Repo, run CheckRun, wanted []report.Annotation) ([]report.Annotation, error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	posted, err := allPages(func(page gh.ListOptions) ([]*gh.CheckRunAnnotation, *gh.Response, error) {
		return c.api.Checks.ListCheckRunAnnotations(ctx, repo.Owner, repo.Name, run.ID, &page)
	})
	if isUnserved(err) {
		return c.missingByCount(ctx, repo, run, wanted)
	}
	if err != nil {
		return nil, fmt.Errorf("listing the Check Run's annotations: %w", err)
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

// missingByCount relies on annotations being sent in order. A run that cannot
// be read is taken to have none: a doubled annotation is better than no verdict.
func (c *Client) missingByCount(ctx context.Context, repo Repo, run CheckRun, wanted []report.Annotation) ([]report.Annotation, error) {
	now, _, err := c.api.Checks.GetCheckRun(ctx, repo.Owner, repo.Name, run.ID)
	if err != nil && !isUnserved(err) {
		return nil, fmt.Errorf("reading the Check Run: %w", err)
	}
	return wanted[min(now.GetOutput().GetAnnotationsCount(), len(wanted)):], nil
}
