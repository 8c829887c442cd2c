package github_test

import (
	"slices"
	"testing"

	"github.com/org/checkpoint-action/internal/github"
	"github.com/org/checkpoint-action/internal/github/githubtest"
)

func TestApproval(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for login, access := range map[string]string{"author": "write", "writer": "write", "admin": "admin", "reader": "read", "ci[bot]": "write"} {
		f.repo.SetAccess(login, access)
	}
	type reviews = []githubtest.Review
	review := func(user, state string) githubtest.Review {
		return githubtest.Review{User: user, State: state, CommitID: f.head}
	}
	comment := func(user, commit, body string) githubtest.Review {
		return githubtest.Review{User: user, State: "COMMENTED", CommitID: commit, Body: body}
	}
	approves, stale := review("writer", "APPROVED"), githubtest.Review{User: "writer", State: "APPROVED", CommitID: "older"}
	chatter := slices.Repeat(reviews{review("reader", "COMMENTED")}, 150)

	for _, test := range []struct {
		name    string
		reviews reviews
		want    github.Approval
	}{
		{name: "no review"},
		{"a writer", reviews{approves}, github.Approval{Reviewer: "writer"}},
		{"an admin", reviews{review("admin", "APPROVED")}, github.Approval{Reviewer: "admin"}},
		{"a later comment or draft", reviews{approves, review("writer", "COMMENTED"), review("writer", "PENDING")}, github.Approval{Reviewer: "writer"}},
		{"a change of mind for it", reviews{review("writer", "CHANGES_REQUESTED"), approves}, github.Approval{Reviewer: "writer"}},
		{"among outsiders", reviews{approves, review("stranger", "APPROVED")}, github.Approval{Reviewer: "writer"}},
		{"on a later page", append(chatter, approves), github.Approval{Reviewer: "writer"}},
		{name: "a change of mind against it", reviews: reviews{approves, review("writer", "CHANGES_REQUESTED")}},
		{name: "dismissed", reviews: reviews{approves, review("writer", "DISMISSED")}},
		{name: "an older commit", reviews: reviews{stale}},
		{name: "a reader", reviews: reviews{review("reader", "APPROVED")}},
		{name: "a bot", reviews: reviews{review("ci[bot]", "APPROVED")}},
		{name: "a deleted account", reviews: reviews{review("", "APPROVED")}},
		{name: "the author", reviews: reviews{review("author", "APPROVED")}},
		{"the author's command", reviews{comment("author", f.head, "/checkpoint approve\r\nTried it.")}, github.Approval{Self: "author"}},
		{name: "the command on an older commit", reviews: reviews{comment("author", "older", "/checkpoint approve")}},
		{name: "the command quoted", reviews: reviews{comment("author", f.head, "Should I say /checkpoint approve")}},
		{name: "the command from another", reviews: reviews{comment("writer", f.head, "/checkpoint approve")}},
	} {
		f.repo.SetReviews(7, test.reviews...)
		if got := f.approval(t); got != test.want {
			t.Errorf("%s: got %+v, want %+v", test.name, got, test.want)
		}
	}

	f.repo.SetAccess("author", "read")
	f.repo.SetReviews(7, comment("author", f.head, "/checkpoint approve"))
	if got := f.approval(t); got != (github.Approval{}) {
		t.Errorf("an author without write access: got %+v", got)
	}
}

func (f fixture) approval(t *testing.T) github.Approval {
	t.Helper()
	client := f.client(t, githubtest.ForkGrant())
	pull, err := client.PullRequest(t.Context(), shop, 7)
	if err != nil {
		t.Fatal(err)
	}
	approval, err := client.Approval(t.Context(), shop, pull)
	if err != nil {
		t.Fatal(err)
	}
	return approval
}

func TestQueuedPullRequest(t *testing.T) {
	t.Parallel()
	for ref, want := range map[string]int{
		"refs/heads/gh-readonly-queue/main/pr-104-0a1b":        104,
		"gh-readonly-queue/release/pr-1-fixes/pr-22-0a1b":      22,
		"refs/heads/topic/pr-104-0a1b":                         0,
		"refs/heads/gh-readonly-queue/main/pr-none-0a1b":       0,
		"refs/heads/gh-readonly-queue/pr-5-0a1b/something-new": 0,
	} {
		if got, ok := github.QueuedPullRequest(ref); got != want || ok != (want != 0) {
			t.Errorf("%s: got %d, %v; want %d", ref, got, ok, want)
		}
	}
}
