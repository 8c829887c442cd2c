package github_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/org/checkpoint-action/internal/github"
)

func TestIsSignedWithGitHubsExample(t *testing.T) {
	const (
		secret    = "It's a Secret to Everybody"
		signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
	)
	if !github.IsSigned([]byte("Hello, World!"), signature, secret) {
		t.Error("the example is refused")
	}
	if github.IsSigned([]byte("Hello, World?"), signature, secret) || github.IsSigned([]byte("Hello, World!"), signature[:20], secret) {
		t.Error("another body, or half of the signature, is accepted")
	}
}

func TestWhichReviewsTriggerARun(t *testing.T) {
	for _, test := range []struct {
		action, user, state, body, pullState string
		want                                 bool
	}{
		{"submitted", "reviewer", "approved", "", "open", true},
		{"submitted", "reviewer", "changes_requested", "", "open", true},
		{"dismissed", "reviewer", "dismissed", "", "open", true},
		{"submitted", "author", "commented", "/checkpoint approve", "open", true},
		{"edited", "author", "commented", "on second thoughts", "open", true},
		{"submitted", "author", "commented", "done", "open", false},
		{"submitted", "reviewer", "commented", "/checkpoint approve", "open", false},
		{"edited", "reviewer", "approved", "fine", "open", false},
		{"submitted", "reviewer", "approved", "", "closed", false},
	} {
		body := fmt.Sprintf(`{"action": %q, "review": {"user": {"login": %q}, "state": %q, "body": %q},
			"pull_request": {"number": 1, "state": %q, "user": {"login": "author"}, "head": {"sha": %q}, "base": {"ref": "main"}},
			"installation": {"id": 1}, "repository": {"id": 1, "full_name": "acme/shop"}}`,
			test.action, test.user, test.state, test.body, test.pullState, strings.Repeat("a", 40))
		hook, err := github.ParseWebhook("pull_request_review", []byte(body), 1)
		if err != nil || (hook.Trigger == github.TriggerChange) != test.want {
			t.Errorf("%+v: got %+v, %v", test, hook, err)
		}
	}
}

func TestRerunNeedsOnlyTheFieldsInUse(t *testing.T) {
	head := strings.Repeat("a", 40)
	hook, err := github.ParseWebhook("check_run", []byte(`{"action": "rerequested",
		"check_run": {"head_sha": "`+head+`", "app": {"id": 7, "created_at": "2018-04-25 20:42:10"},
			"pull_requests": [{"number": 3, "base": {"ref": "main"}}]},
		"installation": {"id": 1}, "repository": {"id": 1, "full_name": "acme/shop"}}`), 7)
	want := github.PullRequest{Number: 3, Open: true, HeadSHA: head, BaseRef: "main"}
	if err != nil || hook.Trigger != github.TriggerRerun || hook.Pull != want {
		t.Errorf("got %+v, %v", hook, err)
	}
}
