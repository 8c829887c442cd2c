package store

import (
	"context"
	"time"
)

const (
	day = 24 * time.Hour
	// deliveryRetention outlasts the days in which GitHub can deliver again.
	deliveryRetention = 30 * day
	// runRetention is long because a re-run needs to know what a commit belongs
	// to, and GitHub does not say so for a fork or a merge group.
	runRetention = 400 * day
)

// Prune deletes what is no longer needed at the time given.
func (s *Store) Prune(ctx context.Context, now time.Time) error {
	for _, step := range []struct {
		statement string
		before    time.Time
	}{
		{`DELETE FROM reports WHERE expires_at < $1 AND run_id NOT IN (SELECT id FROM runs WHERE stage <> 'done')`, now},
		{`DELETE FROM deliveries WHERE received_at < $1`, now.Add(-deliveryRetention)},
		{`DELETE FROM runs WHERE created_at < $1 AND stage = 'done' AND id NOT IN (SELECT run_id FROM reports)`, now.Add(-runRetention)},
	} {
		if _, err := s.db.ExecContext(ctx, step.statement, step.before.UnixMilli()); err != nil {
			return err
		}
	}
	return nil
}

// CaughtUp is the last time at which no delivery was known to be missing. For a
// new database that is long ago.
func (s *Store) CaughtUp(ctx context.Context) (time.Time, error) {
	var at int64
	err := s.reader.QueryRowContext(ctx, `SELECT coalesce(max(value), 0) FROM marks WHERE name = 'caught up'`).Scan(&at)
	return time.UnixMilli(at), err
}

// MarkCaughtUp sets the time that CaughtUp returns.
func (s *Store) MarkCaughtUp(ctx context.Context, at time.Time) error {
	_, err := s.db.ExecContext(ctx, `INSERT INTO marks (name, value) VALUES ('caught up', $1)
		ON CONFLICT (name) DO UPDATE SET value = excluded.value`, at.UnixMilli())
	return err
}
