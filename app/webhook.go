package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/org/checkpoint-action/app/internal/store"
	"github.com/org/checkpoint-action/internal/github"
)

// maxWebhookBytes is far above any event that the App subscribes to. It is below
// GitHub's own cap of 25 MB, since a body is held before it can be authenticated.
const maxWebhookBytes = 5 << 20

// outcome is what became of a delivery.
type outcome struct {
	label  string
	status int
}

var (
	accepted  = outcome{"accepted", http.StatusAccepted}
	repeated  = outcome{"repeated", http.StatusOK}
	ignored   = outcome{"ignored", http.StatusOK}
	unsigned  = outcome{"bad_signature", http.StatusUnauthorized}
	malformed = outcome{"malformed", http.StatusBadRequest}
	oversized = outcome{"oversized", http.StatusRequestEntityTooLarge}
	// incomplete is not a 400, since that delivery is worth asking for again.
	incomplete = outcome{"incomplete", http.StatusRequestTimeout}
	unstored   = outcome{"not_stored", http.StatusServiceUnavailable}
)

func (s *server) serveWebhook(w http.ResponseWriter, r *http.Request) {
	started := time.Now()
	result, err := s.receive(r)
	s.metrics.deliveries.Add(result.label)
	defer func() { s.metrics.answerTime.Observe(time.Since(started)) }()

	log := s.log.With("delivery", fmt.Sprintf("%.64s", r.Header.Get("X-GitHub-Delivery")), "outcome", result.label)
	answer := result.label
	switch {
	case result == unstored:
		log.Error("delivery refused", "error", err)
	case err != nil:
		log.Warn("delivery refused", "error", err)
		answer = err.Error()
	case result != ignored:
		log.Info("delivery", "event", r.Header.Get("X-GitHub-Event"))
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(result.status)
	fmt.Fprintln(w, answer)
}

func (s *server) receive(r *http.Request) (outcome, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxWebhookBytes+1))
	if err != nil {
		return incomplete, fmt.Errorf("reading the body: %w", err)
	}
	if len(body) > maxWebhookBytes {
		// A sender that is cut off in the middle of its body may never see the answer.
		_, _ = io.CopyN(io.Discard, r.Body, 10*maxWebhookBytes)
		return oversized, fmt.Errorf("the body is over %d MiB", maxWebhookBytes>>20)
	}
	if !github.IsSigned(body, r.Header.Get("X-Hub-Signature-256"), s.config.WebhookSecret) {
		return unsigned, errors.New("X-Hub-Signature-256 does not match; check that GitHub and Checkpoint have the same webhook secret")
	}
	event, id := r.Header.Get("X-GitHub-Event"), r.Header.Get("X-GitHub-Delivery")
	if event == "" || !isDeliveryID(id) {
		return malformed, errors.New("the X-GitHub-Event and X-GitHub-Delivery headers are required")
	}
	hook, err := github.ParseWebhook(event, body, s.config.AppID)
	if err != nil {
		return malformed, err
	}

	// A sender that hangs up does not undo the storing.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), answerTimeout)
	defer cancel()
	switch err := s.accept(ctx, store.Delivery{ID: id, Origin: s.origin(r)}, hook); {
	case err == nil:
		return accepted, nil
	case errors.Is(err, store.ErrRepeated):
		return repeated, nil
	case errors.Is(err, errIrrelevant):
		return ignored, nil
	default:
		return unstored, err
	}
}

func isDeliveryID(id string) bool {
	const longest = 128
	return id != "" && len(id) <= longest && !strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r > '~' })
}

// origin is the App's address as the outside sees it.
func (s *server) origin(r *http.Request) string {
	switch {
	case s.config.PublicURL != "":
		return s.config.PublicURL
	case r.Header.Get("X-Forwarded-Proto") == "https":
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

var errIrrelevant = errors.New("the delivery changes no verdict")

// accept stores the work that a webhook calls for.
func (s *server) accept(ctx context.Context, delivery store.Delivery, hook github.Webhook) error {
	switch hook.Trigger {
	case github.TriggerChange:
		return s.store.Accept(ctx, delivery, subjectOf(hook))
	case github.TriggerRerun:
		subject, err := s.recall(ctx, hook)
		if err != nil {
			return err
		}
		return s.store.Accept(ctx, delivery, subject)
	case github.TriggerCheckCompleted:
		return s.acceptDelegate(ctx, delivery, hook)
	}
	return errIrrelevant
}

func (s *server) acceptDelegate(ctx context.Context, delivery store.Delivery, hook github.Webhook) error {
	delegates, err := s.store.Delegates(ctx, hook.RepositoryID, hook.Pull.HeadSHA)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(delegates, func(delegate string) bool { return mayName(delegate, hook.CheckName) }) {
		return errIrrelevant
	}
	subject, err := s.recall(ctx, hook)
	if err != nil {
		return err
	}
	return s.store.AcceptDelegate(ctx, delivery, subject)
}

// recall says whose commit an event is about, which GitHub leaves out of events
// about checks when it is a fork's or a merge group's.
func (s *server) recall(ctx context.Context, hook github.Webhook) (store.Subject, error) {
	runs, err := s.store.Latest(ctx, hook.RepositoryID, hook.Pull.HeadSHA)
	switch {
	case err != nil:
		return store.Subject{}, err
	case len(runs) > 0:
		subject := runs[0].Subject
		subject.Installation, subject.Repository = hook.InstallationID, hook.Repo.String()
		return subject, nil
	case hook.Pull.Number > 0:
		return subjectOf(hook), nil
	}
	return store.Subject{}, errIrrelevant
}

func subjectOf(hook github.Webhook) store.Subject {
	return store.Subject{
		Installation: hook.InstallationID,
		RepositoryID: hook.RepositoryID,
		Repository:   hook.Repo.String(),
		Pull:         hook.Pull.Number,
		Author:       hook.Pull.Author,
		Head:         hook.Pull.HeadSHA,
		BaseBranch:   hook.Pull.BaseRef,
		GroupBase:    hook.GroupBase,
	}
}
