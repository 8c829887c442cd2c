package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	gh "github.com/google/go-github/v60/github"
)

// maxDeliveryAttempts ends the asking for a delivery that fails every time.
const maxDeliveryAttempts = 10

// FailedDelivery is a webhook that never reached the App.
type FailedDelivery struct {
	// GUID is what the X-GitHub-Delivery header says.
	GUID      string
	attemptID int64
}

// FailedDeliveries lists the deliveries since the time given that the App would
// have acted on and that no attempt has got through, the oldest first.
func (a *App) FailedDeliveries(ctx context.Context, since time.Time) ([]FailedDelivery, error) {
	attempts, err := a.deliveryAttempts(ctx, since)
	if err != nil {
		return nil, fmt.Errorf("listing webhook deliveries: %w", err)
	}
	count, settled := map[string]int{}, map[string]bool{}
	for _, attempt := range attempts {
		guid, status := attempt.GetGUID(), attempt.GetStatusCode()
		count[guid]++
		// The same body would be refused again.
		refused := status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge
		settled[guid] = settled[guid] || status/100 == 2 || refused || count[guid] >= maxDeliveryAttempts
	}
	var failed []FailedDelivery
	for _, attempt := range slices.Backward(attempts) {
		if guid := attempt.GetGUID(); !settled[guid] && slices.Contains(eventActions[attempt.GetEvent()], attempt.GetAction()) {
			settled[guid] = true
			failed = append(failed, FailedDelivery{GUID: guid, attemptID: attempt.GetID()})
		}
	}
	return failed, nil
}

// deliveryAttempts reads GitHub's log, which has the newest first.
func (a *App) deliveryAttempts(ctx context.Context, since time.Time) ([]*gh.HookDelivery, error) {
	var attempts []*gh.HookDelivery
	for page := (gh.ListCursorOptions{PerPage: pageSize}); ; {
		listed, response, err := a.self.api.Apps.ListHookDeliveries(ctx, &page)
		if err != nil {
			return nil, err
		}
		for _, attempt := range listed {
			if attempt.GetDeliveredAt().Before(since) {
				return attempts, nil
			}
			attempts = append(attempts, attempt)
		}
		if page.Cursor = response.Cursor; page.Cursor == "" {
			return attempts, nil
		}
	}
}

// Redeliver asks GitHub to send the delivery again.
func (a *App) Redeliver(ctx context.Context, delivery FailedDelivery) error {
	_, _, err := a.self.api.Apps.RedeliverHookDelivery(ctx, delivery.attemptID)
	if _, accepted := errors.AsType[*gh.AcceptedError](err); err != nil && !accepted {
		return fmt.Errorf("asking for delivery %s again: %w", delivery.GUID, err)
	}
	return nil
}
