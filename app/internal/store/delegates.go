package store

import (
	"context"
	"database/sql"
)

// AddDelegate records that the run's verdict rests on the named CI check. Call
// it before asking GitHub about that check, so that no completion is missed.
func (s *Store) AddDelegate(ctx context.Context, run Run, name string) error {
	_, err := s.db.ExecContext(ctx, `INSERT INTO delegates (run_id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING`, run.ID, name)
	return err
}

// Delegates names the CI checks that verdicts on the commit have rested on.
func (s *Store) Delegates(ctx context.Context, repositoryID int64, head string) ([]string, error) {
	return collect(ctx, s.reader, oneColumn[string], `SELECT DISTINCT name FROM delegates JOIN runs ON runs.id = run_id
		WHERE repository_id = $1 AND head = $2`, repositoryID, head)
}

// AcceptDelegate stores a delivery that says that a delegate of the subject has
// completed. A run that has no verdict yet is woken; else there is a new one.
func (s *Store) AcceptDelegate(ctx context.Context, delivery Delivery, subject Subject) error {
	return s.once(ctx, delivery, func(tx *sql.Tx) error {
		woken, err := changedRows(tx.ExecContext(ctx, `UPDATE runs SET nudged = TRUE, wake_at = 0
			WHERE repository_id = $1 AND head = $2 AND stage <> 'done' AND NOT superseded
				AND NOT EXISTS (SELECT 1 FROM reports WHERE run_id = runs.id)`, subject.RepositoryID, subject.Head))
		if err != nil {
			return err
		}
		if woken {
			return s.admit(ctx, tx, subject.Installation)
		}
		return s.addRun(ctx, tx, delivery, subject)
	})
}
