package store

import (
	"context"
	"database/sql"
	"time"
)

const (
	heartbeatInterval = 2 * time.Second
	// replicaTimeout is how long a replica may be silent before its runs are given
	// to others. River's own rescue has to wait out the longest possible job.
	replicaTimeout = 15 * time.Second
	// restAfterFailures keeps a run that fails again and again out of others' way.
	restAfterFailures = 5 * time.Minute
)

// beat says that this replica is alive, takes runs back from those that are not,
// and admits the runs whose wait is over.
func (s *Store) beat(ctx context.Context) error {
	return s.writeUrgently(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `INSERT INTO replicas (id, workers, seen_at) VALUES ($1, $2, `+s.now+`)
			ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at`, s.queue.ID(), s.options.Workers); err != nil {
			return err
		}
		if err := s.reclaim(ctx, tx); err != nil {
			return err
		}
		installations, err := collect(ctx, tx, oneColumn[int64],
			`SELECT DISTINCT installation FROM runs WHERE stage <> 'done' AND job_id IS NULL AND wake_at <= `+s.now)
		if err != nil {
			return err
		}
		for _, installation := range installations {
			if err := s.admit(ctx, tx, installation); err != nil {
				return err
			}
		}
		return nil
	})
}

// reclaim puts back in line every run whose job will never finish it: a job of
// a dead replica, or one that River has given up on.
func (s *Store) reclaim(ctx context.Context, tx *sql.Tx) error {
	silence := replicaTimeout
	if !s.shared {
		silence = 0 // any other replica is this one's former self
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM replicas WHERE id <> $1 AND seen_at <= `+s.now+` - $2`,
		s.queue.ID(), silence.Milliseconds()); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM river_job
		WHERE state = 'running' AND `+s.jobHolder+` NOT IN (SELECT id FROM replicas)`); err != nil {
		return err
	}
	reclaimed, err := collect(ctx, tx, oneColumn[string], `UPDATE runs
		SET job_id = NULL, wake_at = CASE WHEN attempts < $1 THEN 0 ELSE `+s.now+` + $2 END
		WHERE job_id IS NOT NULL
			AND NOT EXISTS (SELECT 1 FROM river_job WHERE river_job.id = runs.job_id AND finalized_at IS NULL)
		RETURNING delivery`, jobAttempts, restAfterFailures.Milliseconds())
	for _, delivery := range reclaimed {
		s.options.Logger.Warn("run lost its job and is queued again", "delivery", delivery)
	}
	return err
}

// leave takes this replica off the list, so that nobody waits for it.
func (s *Store) leave(ctx context.Context) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM replicas WHERE id = $1`, s.queue.ID())
	return err
}
