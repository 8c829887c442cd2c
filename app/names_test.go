package app

import (
	"testing"

	"github.com/org/checkpoint-action/checks"
	"github.com/org/checkpoint-action/internal/github"
)

func TestDelegateState(t *testing.T) {
	type found = []github.OtherCheck
	passed := func(name string) github.OtherCheck { return github.OtherCheck{Name: name, Conclusion: "success"} }
	for name, test := range map[string]struct {
		others found
		want   checks.DelegateState
	}{
		"not started":              {found{passed("lint"), passed("ci"), passed("st")}, checks.DelegatePending},
		"running":                  {found{{Name: "test"}}, checks.DelegatePending},
		"by its job's name":        {found{passed("test")}, checks.DelegatePassed},
		"the full name goes first": {found{{Name: "test", Conclusion: "failure"}, passed("ci / test")}, checks.DelegatePassed},
		"one namesake has failed":  {found{passed("test"), {Name: "test", Conclusion: "timed_out"}}, checks.DelegateFailed},
		"one namesake is running":  {found{passed("test"), {Name: "test"}}, checks.DelegatePending},
		"neutral":                  {found{{Name: "test", Conclusion: "neutral"}}, checks.DelegateAbsent},
		"cancelled":                {found{{Name: "test", Conclusion: github.Cancelled}}, checks.DelegateAbsent},
	} {
		if got := delegateState("ci / test", test.others); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestEitherAddressOfGitHubImpliesTheOther(t *testing.T) {
	for _, want := range []GitHub{
		{"https://github.com", "https://api.github.com"},
		{"https://acme.ghe.com", "https://api.acme.ghe.com"},
		{"https://git.example.com", "https://git.example.com/api/v3"},
		{"https://api.example.com", "https://api.example.com/api/v3"},
	} {
		for _, given := range []GitHub{want, {ServerURL: want.ServerURL + "/"}, {APIURL: want.APIURL}} {
			if got, err := given.resolved(); got != want || err != nil {
				t.Errorf("%v gives %v, %v; want %v", given, got, err, want)
			}
		}
	}
}
