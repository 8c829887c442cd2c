package store

import (
	"context"
	"database/sql"

	"github.com/riverqueue/river"
)

// admit gives River a job for each of the installation's runs whose turn has
// come. Two rules decide that.
//
// An installation has jobs for at most half of all workers. Its other runs wait
// outside the queue, so nobody else waits behind them.
//
// The runs of one commit go through each stage in order, one at a time. GitHub
// shows a commit's latest Check Run, which is thus always the newest verdict.
func (s *Store) admit(ctx context.Context, tx *sql.Tx, installation int64) error {
	for _, stage := range []Stage{StageAnnounce, StageJudge} {
		var places int
		if err := tx.QueryRowContext(ctx, `SELECT (SELECT (CAST(coalesce(sum(workers), 1) AS BIGINT) + 1) / 2 FROM replicas) - count(*)
			FROM runs WHERE job_id IS NOT NULL AND installation = $1 AND stage = $2`, installation, stage).Scan(&places); err != nil {
			return err
		}
		if places <= 0 {
			continue
		}
		due, err := collect(ctx, tx, oneColumn[int64], `SELECT id FROM runs
			WHERE stage <> 'done' AND installation = $1 AND stage = $2 AND job_id IS NULL AND wake_at <= `+s.now+`
				AND NOT EXISTS (SELECT 1 FROM runs AS earlier
					WHERE earlier.repository_id = runs.repository_id AND earlier.head = runs.head
						AND earlier.id < runs.id AND earlier.stage = runs.stage)
			ORDER BY id LIMIT $3`, installation, stage, places)
		if err != nil {
			return err
		}
		for _, id := range due {
			if err := s.enqueue(ctx, tx, id, stage); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Store) enqueue(ctx context.Context, tx *sql.Tx, runID int64, stage Stage) error {
	inserted, err := s.queue.InsertTx(ctx, tx, runJob{RunID: runID}, &river.InsertOpts{Queue: string(stage)})
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE runs SET job_id = $2 WHERE id = $1`, runID, inserted.Job.ID)
	return err
}
