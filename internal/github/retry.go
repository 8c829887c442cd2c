package github

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	requestTimeout = 30 * time.Second
	maxPause       = 15 * time.Second
	// unstatedLimitWait is what GitHub asks for when a limit names no time.
	unstatedLimitWait = time.Minute
)

// Retry bounds how long a call keeps trying. The zero value gives the defaults.
type Retry struct {
	// Attempts is how often one request is sent at most; 5 by default.
	Attempts int
	// Pause is the wait after a first failure, doubled after each; half a second by default.
	Pause time.Duration
	// RateLimitWait is how long one request waits for rate limits in all; 3 minutes by default.
	RateLimitWait time.Duration
}

func (r Retry) withDefaults() Retry {
	return Retry{
		Attempts:      cmp.Or(r.Attempts, 5),
		Pause:         cmp.Or(r.Pause, 500*time.Millisecond),
		RateLimitWait: cmp.Or(r.RateLimitWait, 3*time.Minute),
	}
}

// pauseAfter is jittered, so that callers that failed together do not return together.
func (r Retry) pauseAfter(attempt int) time.Duration {
	pause := min(r.Pause<<min(attempt, 16), maxPause)
	return pause/2 + rand.N(pause/2+1)
}

// RateLimitError is a rate limit that outlasts the bound on waiting.
type RateLimitError struct {
	Until time.Time
}

func (e *RateLimitError) Error() string {
	return "GitHub's rate limit holds until " + e.Until.UTC().Format(time.RFC3339)
}

// NewTransport wraps base, or the default transport if nil, so that rate limits
// are waited out and outages retried.
func NewTransport(base http.RoundTripper, retry Retry) http.RoundTripper {
	return &transport{retry: retry.withDefaults(), sender: &http.Client{
		Transport:     keepConnections{cmp.Or(base, http.DefaultTransport)},
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// keepConnections hides CloseIdleConnections, which retryablehttp calls after
// every failure, from a pool that other requests share.
type keepConnections struct{ http.RoundTripper }

type transport struct {
	retry  Retry
	sender *http.Client
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	policy := &retryPolicy{retry: t.retry}
	retrying := retryablehttp.RoundTripper{Client: &retryablehttp.Client{
		HTTPClient:   t.sender,
		RetryMax:     t.retry.Attempts - 1,
		CheckRetry:   policy.shouldRetry,
		Backoff:      policy.backoff,
		ErrorHandler: policy.giveUp,
	}}
	response, err := retrying.RoundTrip(request.Clone(request.Context()))
	if err == nil {
		// Knowing the reset time, go-github would refuse the next call by
		// itself, and the limit would not be waited out here.
		response.Header.Del("X-RateLimit-Reset")
	}
	return response, err
}

// retryPolicy follows the attempts of one request.
type retryPolicy struct {
	retry Retry
	// limited says that the latest answer was a rate limit, which lasts limitWait.
	limited   bool
	limitWait time.Duration
	waited    time.Duration
}

func (p *retryPolicy) shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	p.limitWait, p.limited = rateLimitWait(response)
	if p.limited {
		// A limited request was not carried out, so any request may be sent again.
		p.waited += p.limitWait
		if p.waited > p.retry.RateLimitWait {
			return false, p.limitError()
		}
		return true, nil
	}
	if ctx.Value(unrepeatable{}) != nil {
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

func (p *retryPolicy) backoff(_, _ time.Duration, attempt int, _ *http.Response) time.Duration {
	return max(p.limitWait, p.retry.pauseAfter(attempt))
}

func (p *retryPolicy) giveUp(response *http.Response, err error, _ int) (*http.Response, error) {
	if p.limited {
		err = p.limitError()
	}
	if err == nil {
		return response, nil
	}
	if response != nil {
		response.Body.Close()
	}
	return nil, err
}

func (p *retryPolicy) limitError() error { return &RateLimitError{Until: time.Now().Add(p.limitWait)} }

// rateLimitWait tells a rate limit from a missing permission, which is a 403
// too, and says how long the limit lasts.
func rateLimitWait(response *http.Response) (wait time.Duration, limited bool) {
	if response == nil || (response.StatusCode != http.StatusForbidden && response.StatusCode != http.StatusTooManyRequests) {
		return 0, false
	}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	reset, err := strconv.ParseInt(response.Header.Get("X-RateLimit-Reset"), 10, 64)
	if err == nil && response.Header.Get("X-RateLimit-Remaining") == "0" {
		return max(time.Until(time.Unix(reset, 0)), 0), true
	}
	if response.StatusCode == http.StatusTooManyRequests || bodyMentions(response, "rate limit") {
		return unstatedLimitWait, true
	}
	return 0, false
}

// bodyMentions searches the body of a refusal and leaves it readable.
func bodyMentions(response *http.Response, words string) bool {
	const maxRefusal = 1 << 16
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusal))
	response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	return bytes.Contains(bytes.ToLower(body), []byte(words))
}

// unrepeatable marks the context of a write that the transport must not resend.
type unrepeatable struct{}

// writeOnce makes a write that would show twice if it were resent blindly. An
// outage can strike before or after GitHub carries a write out, so after one
// tookEffect is asked which it was.
func (c *Client) writeOnce(ctx context.Context, write func(context.Context) error, tookEffect func() (bool, error)) error {
	for attempt := 0; ; attempt++ {
		err := write(context.WithValue(ctx, unrepeatable{}, true))
		if err == nil || !mayHaveArrived(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(c.retry.pauseAfter(attempt)):
		}
		done, lookErr := tookEffect()
		if done {
			return nil
		}
		if lookErr != nil || attempt+1 >= c.retry.Attempts {
			return errors.Join(err, lookErr)
		}
	}
}

// mayHaveArrived is false where GitHub clearly turned the request down.
func mayHaveArrived(err error) bool {
	if _, limited := errors.AsType[*RateLimitError](err); limited {
		return false
	}
	status := statusOf(err)
	return status == 0 || status >= http.StatusInternalServerError
}
