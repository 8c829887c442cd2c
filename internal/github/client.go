// Package github is Checkpoint's one door to the GitHub API, on github.com and
// on GitHub Enterprise Server. Its calls ride out outages and rate limits, and
// a repeated write never shows twice.
package github

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	gh "github.com/google/go-github/v60/github"
)

const (
	defaultAPIURL = "https://api.github.com"
	pageSize      = 100
)

// Options says where GitHub is and who is calling.
type Options struct {
	// APIURL is the REST root, as in GITHUB_API_URL. Empty means github.com.
	APIURL string
	// Token is sent with every request. Leave it empty where Transport authenticates.
	Token string
	// Transport carries the requests, under the retries. Nil means the default.
	Transport http.RoundTripper
	// AppID, if set, keeps lookups to this App's Check Runs: anyone else can
	// make one with the same name and external id.
	AppID int64
	Retry Retry
}

// Client calls GitHub. It is safe for concurrent use.
type Client struct {
	api   *gh.Client
	appID int64
	retry Retry
}

// New makes a client. It sends no request.
func New(options Options) (*Client, error) {
	root, err := url.Parse(strings.TrimRight(cmp.Or(options.APIURL, defaultAPIURL), "/") + "/")
	if err != nil || root.Host == "" || (root.Scheme != "https" && root.Scheme != "http") {
		return nil, fmt.Errorf("%q is not an API address; use %s or https://HOST/api/v3", options.APIURL, defaultAPIURL)
	}
	api := gh.NewClient(&http.Client{Transport: NewTransport(options.Transport, options.Retry), CheckRedirect: stayOnHost})
	if options.Token != "" {
		api = api.WithAuthToken(options.Token)
	}
	api.BaseURL = root
	api.UserAgent = "checkpoint"
	return &Client{api: api, appID: options.AppID, retry: options.Retry.withDefaults()}, nil
}

// stayOnHost follows a renamed repository, but takes the token to no other host.
func stayOnHost(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 5
	if next.URL.Host != earlier[0].URL.Host || len(earlier) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// Repo names a repository.
type Repo struct {
	Owner, Name string
}

// ParseRepo reads "owner/name".
func ParseRepo(fullName string) (Repo, error) {
	owner, name, _ := strings.Cut(fullName, "/")
	if owner == "" || name == "" || strings.ContainsAny(owner+name, "/?#% ") {
		return Repo{}, fmt.Errorf("%q is not a repository; use OWNER/NAME", fullName)
	}
	return Repo{Owner: owner, Name: name}, nil
}

func (r Repo) String() string { return r.Owner + "/" + r.Name }

// IsForbidden reports whether the token lacks a permission, as a fork's does.
// A rate limit also answers 403, but is a *RateLimitError.
func IsForbidden(err error) bool { return statusOf(err) == http.StatusForbidden }

// IsNotFound reports whether the thing is absent, or hidden from the token.
func IsNotFound(err error) bool { return statusOf(err) == http.StatusNotFound }

// isUnserved reports whether a lookup has no answer to give, because the thing
// is too new for it or because a gateway does not pass that route on.
func isUnserved(err error) bool {
	status := statusOf(err)
	return status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status == http.StatusNotImplemented
}

// statusOf is the HTTP status that GitHub refused with, or 0 for any other error.
func statusOf(err error) int {
	if refusal, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		return refusal.Response.StatusCode
	}
	return 0
}

// allPages gathers a listing.
func allPages[T any](fetch func(gh.ListOptions) ([]T, *gh.Response, error)) ([]T, error) {
	var all []T
	for page := 1; page != 0; {
		items, response, err := fetch(gh.ListOptions{Page: page, PerPage: pageSize})
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		page = response.NextPage
	}
	return all, nil
}

// optional leaves a zero value out of a request.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
