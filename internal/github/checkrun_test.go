package github_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/org/checkpoint-action/internal/github"
	"github.com/org/checkpoint-action/internal/github/githubtest"
	"github.com/org/checkpoint-action/report"
)

// numbered has count annotations, several to a line.
func numbered(count int) github.Content {
	content := github.Content{Conclusion: github.Failure, Title: "title", Summary: "summary"}
	for i := range count {
		line := i/7 + 1
		content.Annotations = append(content.Annotations, report.Annotation{
			Path: "latin\xe9\xe9.go", StartLine: line, EndLine: line, Level: "failure", Message: fmt.Sprint(i),
		})
	}
	return content
}

func (f fixture) wantOneRunWithNumbered(t *testing.T, count int) {
	t.Helper()
	runs := f.repo.CheckRuns()
	if len(runs) != 1 {
		t.Fatalf("got %d runs after %v", len(runs), f.server.Requests())
	}
	if runs[0].Conclusion != "failure" || len(runs[0].Annotations) != count {
		t.Fatalf("got conclusion %q and %d annotations", runs[0].Conclusion, len(runs[0].Annotations))
	}
	for i, annotation := range runs[0].Annotations {
		if annotation.Message != fmt.Sprint(i) {
			t.Fatalf("annotation %d is %q", i, annotation.Message)
		}
	}
}

func TestAnnotationsGoInBatches(t *testing.T) {
	t.Parallel()
	for count, wantRequests := range map[int]int{0: 1, 1: 1, 50: 1, 51: 2, 120: 3} {
		f := newFixture(t)
		if _, err := f.client(t, githubtest.WorkflowGrant()).PostCheckRun(t.Context(), shop, f.spec(), numbered(count)); err != nil {
			t.Fatal(err)
		}
		f.wantOneRunWithNumbered(t, count)
		if got := f.server.Requests(); len(got) != wantRequests {
			t.Errorf("%d annotations took %v, want %d requests", count, got, wantRequests)
		}
	}
}

func TestAFaultAtAnyRequestDuplicatesNothing(t *testing.T) {
	t.Parallel()
	const requests = 3 // one create and two updates
	for name, fault := range map[string]githubtest.Fault{
		"502 before":     githubtest.BadGateway(),
		"502 after":      githubtest.LostAnswer(),
		"hang-up before": {HangUp: true},
		"hang-up after":  {HangUp: true, AfterEffect: true},
		"rate limit":     githubtest.SecondaryRateLimit(0),
	} {
		for number := range int64(requests) {
			t.Run(fmt.Sprint(name, " at ", number+1), func(t *testing.T) {
				t.Parallel()
				f := newFixture(t)
				f.failOnce(number+1, fault)
				if _, err := f.client(t, githubtest.WorkflowGrant()).PostCheckRun(t.Context(), shop, f.spec(), numbered(120)); err != nil {
					t.Fatal(err)
				}
				f.wantOneRunWithNumbered(t, 120)
			})
		}
	}
}

func TestALookupThatIsNotServedCostsNoVerdict(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		unserved, failing string
		fault             githubtest.Fault
	}{
		"no lookups, and the create fails":      {"/", http.MethodPost, githubtest.BadGateway()},
		"no lookups, and an update fails":       {"/", http.MethodPatch, githubtest.BadGateway()},
		"only the count, and an answer is lost": {"/annotations", http.MethodPatch, githubtest.LostAnswer()},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			var failed atomic.Bool
			f.server.Inject(func(r *http.Request) githubtest.Fault {
				switch {
				case r.Method == http.MethodGet && strings.Contains(r.URL.Path, test.unserved):
					return githubtest.Fault{Status: http.StatusNotFound, Message: "Not Found"}
				case r.Method == test.failing && !failed.Swap(true):
					return test.fault
				}
				return githubtest.Fault{}
			})
			if _, err := f.client(t, githubtest.WorkflowGrant()).PostCheckRun(t.Context(), shop, f.spec(), numbered(120)); err != nil {
				t.Fatal(err)
			}
			f.wantOneRunWithNumbered(t, 120)
		})
	}
}

func TestAnotherProcessResumesARun(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	var updates atomic.Int64
	f.server.Inject(func(r *http.Request) githubtest.Fault {
		if r.Method == http.MethodPatch && updates.Add(1) == 3 {
			return githubtest.LostAnswer()
		}
		if updates.Load() >= 3 {
			return githubtest.BadGateway()
		}
		return githubtest.Fault{}
	})
	if _, err := f.client(t, githubtest.WorkflowGrant()).PostCheckRun(t.Context(), shop, f.spec(), numbered(220)); err == nil {
		t.Fatal("the outage was not reported")
	}
	f.server.Inject(nil)

	client := f.client(t, githubtest.WorkflowGrant())
	run, found, err := client.FindCheckRun(t.Context(), shop, f.spec())
	if err != nil || !found || f.repo.CheckRuns()[0].Conclusion != "" {
		t.Fatalf("got %+v, %v, %v; want the unfinished run", run, found, err)
	}
	for range 2 {
		if err := client.ResumeCheckRun(t.Context(), shop, run, numbered(220)); err != nil {
			t.Fatal(err)
		}
		f.wantOneRunWithNumbered(t, 220)
	}
}

func TestFindCheckRunTakesOnlyItsOwn(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	const app = 1
	own := f.repo.AddCheckRun(githubtest.CheckRun{AppID: app, Name: "Checkpoint", HeadSHA: f.head, ExternalID: "job-1"})
	for i := range 150 {
		f.repo.AddCheckRun(githubtest.CheckRun{AppID: app, Name: "Checkpoint", HeadSHA: f.head, ExternalID: fmt.Sprint("later-", i)})
	}
	f.repo.AddCheckRun(githubtest.CheckRun{AppID: githubtest.ActionsAppID, Name: "Checkpoint", HeadSHA: f.head, ExternalID: "job-1"})

	client := f.client(t, githubtest.Grant{AppID: app, Permissions: githubtest.Permissions{"checks": "write"}})
	if run, _, err := client.FindCheckRun(t.Context(), shop, f.spec()); err != nil || run.ID != own {
		t.Errorf("got %+v, %v; want run %d", run, err, own)
	}
}
