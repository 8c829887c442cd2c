package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"
	"unicode/utf8"
)

var (
	// ErrNoReport means that there is no such report, or no longer.
	ErrNoReport = errors.New("no such report")
	// ErrOutdated means that a delegate completed while the run was judged.
	ErrOutdated = errors.New("a delegate completed while the run was judged")
)

// Report is a run's verdict.
type Report struct {
	// Receipt is signed, and holds all that any form of the report needs.
	Receipt []byte
	// Pull is the pull request that was judged.
	Pull int
}

// SaveReport fixes the run's verdict, so that every try to publish it says the
// same. It can be read for the time given.
func (s *Store) SaveReport(ctx context.Context, run Run, report Report, keep time.Duration) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		var nudged bool
		err := tx.QueryRowContext(ctx, `SELECT nudged FROM runs WHERE id = $1 AND job_id = $2`, run.ID, run.jobID).Scan(&nudged)
		switch {
		case errors.Is(err, sql.ErrNoRows):
			return ErrTakenOver
		case err != nil:
			return err
		case nudged:
			return ErrOutdated
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO reports (run_id, pull, expires_at, receipt) VALUES ($1, $2, $3, $4)`,
			run.ID, report.Pull, time.Now().Add(keep).UnixMilli(), report.Receipt)
		return err
	})
}

// Verdict returns what SaveReport was given for an unfinished run.
func (s *Store) Verdict(ctx context.Context, run Run) (Report, error) {
	return s.report(ctx, `runs.id = $1`, run.ID)
}

// Report returns the report of the run with the token, until it expires.
func (s *Store) Report(ctx context.Context, token string) (Report, error) {
	if !utf8.ValidString(token) || strings.Contains(token, "\x00") {
		return Report{}, ErrNoReport // PostgreSQL would refuse the question
	}
	return s.report(ctx, `token = $1 AND expires_at > $2`, token, time.Now().UnixMilli())
}

func (s *Store) report(ctx context.Context, condition string, args ...any) (Report, error) {
	var report Report
	err := s.reader.QueryRowContext(ctx, `SELECT receipt, reports.pull FROM reports JOIN runs ON runs.id = run_id WHERE `+condition, args...).
		Scan(&report.Receipt, &report.Pull)
	if errors.Is(err, sql.ErrNoRows) {
		return report, ErrNoReport
	}
	return report, err
}
