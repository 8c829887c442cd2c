package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"

	"github.com/riverqueue/river/rivermigrate"
)

// migrations are applied in the order of their names. A released one is never
// edited: a change to the schema is a new file.
//
//go:embed migrations/*.sql
var migrations embed.FS

func (s *Store) migrate(ctx context.Context) error {
	if s.migrationLock != "" {
		turn, err := s.db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer func() { _ = turn.Rollback() }()
		if _, err := turn.ExecContext(ctx, s.migrationLock); err != nil {
			return err
		}
	}
	if err := s.write(ctx, func(tx *sql.Tx) error { return s.migrateTables(ctx, tx) }); err != nil {
		return err
	}
	migrator, err := rivermigrate.New(s.driver, &rivermigrate.Config{Logger: s.queueLogger()})
	if err != nil {
		return err
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

func (s *Store) migrateTables(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)`); err != nil {
		return err
	}
	var applied int
	if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM migrations`).Scan(&applied); err != nil {
		return err
	}
	files, err := migrations.ReadDir("migrations")
	if err != nil {
		return err
	}
	if applied > len(files) {
		return fmt.Errorf("a newer Checkpoint has used it (schema %d; this one knows %d); upgrade, or restore a backup", applied, len(files))
	}
	for _, file := range files[applied:] {
		script, err := migrations.ReadFile("migrations/" + file.Name())
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, s.columnTypes.Replace(string(script))); err != nil {
			return fmt.Errorf("migration %s: %w", file.Name(), err)
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO migrations (name) VALUES ($1)`, file.Name()); err != nil {
			return err
		}
	}
	return nil
}
