package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"
)

// ErrRepeated means that the delivery has been accepted before.
var ErrRepeated = errors.New("the delivery has been accepted before")

// Delivery is one webhook.
type Delivery struct {
	// ID is GitHub's, and stays the same when it is delivered again.
	ID string
	// Origin is the App's address as the outside sees it.
	Origin string
}

// Accept stores a delivery together with the run that it asks for.
func (s *Store) Accept(ctx context.Context, delivery Delivery, subject Subject) error {
	return s.once(ctx, delivery, func(tx *sql.Tx) error { return s.addRun(ctx, tx, delivery, subject) })
}

// Knows reports whether the delivery has been accepted.
func (s *Store) Knows(ctx context.Context, deliveryID string) (known bool, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM deliveries WHERE id = $1)`, deliveryID).Scan(&known)
	return known, err
}

// addRun queues a run in place of those that the commit still has.
func (s *Store) addRun(ctx context.Context, tx *sql.Tx, delivery Delivery, subject Subject) error {
	if _, err := tx.ExecContext(ctx, `UPDATE runs SET superseded = TRUE, wake_at = 0
		WHERE repository_id = $1 AND head = $2 AND stage <> 'done'`, subject.RepositoryID, subject.Head); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO runs (stage, delivery, token, origin, created_at,
			installation, repository_id, repository, pull, author, head, base_branch, group_base)
		VALUES ('announce', $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`,
		delivery.ID, rand.Text(), delivery.Origin, time.Now().UnixMilli(),
		subject.Installation, subject.RepositoryID, subject.Repository, subject.Pull, subject.Author,
		subject.Head, subject.BaseBranch, subject.GroupBase); err != nil {
		return err
	}
	return s.admit(ctx, tx, subject.Installation)
}

// EarlierPushes lists the unfinished runs for other commits of the run's pull
// request, but for commits that a second pull request needs a verdict on.
func (s *Store) EarlierPushes(ctx context.Context, run Run) ([]int64, error) {
	return collect(ctx, s.reader, oneColumn[int64], `SELECT id FROM runs
		WHERE stage <> 'done' AND installation = $1 AND repository_id = $2 AND pull = $3
			AND head <> $4 AND id < $5 AND group_base = '' AND NOT superseded
			AND NOT EXISTS (SELECT 1 FROM runs AS other
				WHERE other.repository_id = runs.repository_id AND other.head = runs.head AND other.pull <> runs.pull)`,
		run.Installation, run.RepositoryID, run.Pull, run.Head, run.ID)
}

// Supersede has the runs end without a verdict.
func (s *Store) Supersede(ctx context.Context, runIDs []int64) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		for _, id := range runIDs {
			if _, err := tx.ExecContext(ctx, `UPDATE runs SET superseded = TRUE, wake_at = 0 WHERE id = $1`, id); err != nil {
				return err
			}
		}
		return nil
	})
}
