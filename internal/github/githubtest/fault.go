package githubtest

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"time"
)

// Fault is what goes wrong with one API request. The zero value is nothing.
type Fault struct {
	// Status and Message, if set, replace the real answer.
	Status  int
	Message string
	// Header is added to the answer.
	Header http.Header
	// HangUp closes the connection without an answer.
	HangUp bool
	// AfterEffect carries the request out first, so that only its answer is lost.
	AfterEffect bool
}

// Inject has decide choose the fault for each API request from now on; nil ends
// that. It is called concurrently, sees paths without the API's root, and may block.
func (s *Server) Inject(decide func(*http.Request) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.injector = decide
}

// BadGateway is an outage that strikes before the request has any effect.
func BadGateway() Fault { return Fault{Status: http.StatusBadGateway, Message: "Server Error"} }

// LostAnswer is an outage that strikes after the request has taken effect.
func LostAnswer() Fault {
	return Fault{Status: http.StatusBadGateway, Message: "Server Error", AfterEffect: true}
}

// RateLimit is the hourly limit, used up until reset.
func RateLimit(reset time.Time) Fault {
	return Fault{Status: http.StatusForbidden, Message: "API rate limit exceeded for installation", Header: http.Header{
		"X-Ratelimit-Remaining": {"0"},
		"X-Ratelimit-Reset":     {strconv.FormatInt(reset.Unix(), 10)},
	}}
}

// SecondaryRateLimit is the limit on bursts.
func SecondaryRateLimit(retryAfterSeconds int) Fault {
	return Fault{Status: http.StatusForbidden, Message: "You have exceeded a secondary rate limit", Header: http.Header{
		"Retry-After": {strconv.Itoa(retryAfterSeconds)},
	}}
}

func (f Fault) serve(w http.ResponseWriter, r *http.Request, api http.Handler) {
	maps.Copy(w.Header(), f.Header)
	if f.AfterEffect {
		api.ServeHTTP(httptest.NewRecorder(), r)
	}
	switch {
	case f.HangUp:
		panic(http.ErrAbortHandler)
	case f.Status != 0:
		Refuse(w, f.Status, f.Message)
	default:
		api.ServeHTTP(w, r)
	}
}
