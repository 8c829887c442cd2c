package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // registers the driver
)

// database holds the connections, and all that differs between the two kinds.
type database struct {
	name string
	db   *sql.DB
	// reader is for queries outside a transaction, which need not wait for a writer.
	reader *sql.DB
	driver riverdriver.Driver[*sql.Tx]
	close  func()
	// shared is true where other replicas may be at work.
	shared bool

	columnTypes *strings.Replacer
	// writeLock and migrationLock are statements that make transactions take turns.
	writeLock, migrationLock string
	// now is the database's clock in milliseconds, which all replicas agree on.
	now string
	// jobHolder is the replica that took a row of river_job last.
	jobHolder string
}

func openDatabase(ctx context.Context, options Options) (*database, error) {
	if options.PostgresURL != "" {
		return openPostgres(ctx, options.PostgresURL)
	}
	return openSQLite(options.SQLiteFile)
}

func openSQLite(file string) (*database, error) {
	// synchronous(FULL) puts a delivery on the disk before it is answered.
	const settings = "?_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
		"&_pragma=foreign_keys(ON)&_txlock=immediate"
	address := "file:" + url.PathEscape(file) + settings
	db, writerErr := sql.Open("sqlite", address)
	reader, readerErr := sql.Open("sqlite", address+"&_pragma=query_only(ON)")
	if err := errors.Join(writerErr, readerErr); err != nil {
		return nil, fmt.Errorf("opening %s: %w", file, err)
	}
	db.SetMaxOpenConns(1) // River's driver asks for this
	reader.SetMaxOpenConns(2)
	return &database{
		name:        file,
		db:          db,
		reader:      reader,
		driver:      riversqlite.New(db),
		close:       func() { reader.Close(); db.Close() },
		columnTypes: strings.NewReplacer("{{serial}}", "INTEGER", "{{bytes}}", "BLOB"),
		now:         "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
		jobHolder:   "attempted_by ->> '$[#-1]'",
	}, nil
}

func openPostgres(ctx context.Context, address string) (*database, error) {
	const connections = 8
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		// The parser's message can quote the password.
		return nil, errors.New("DATABASE_URL is not a PostgreSQL address; write it as postgres://USER:PASSWORD@HOST/DATABASE, or unset it to use SQLite")
	}
	// A replica that freezes in a transaction must not hold the others up for good.
	const limitIdleTransactions = "SET LOCAL idle_in_transaction_session_timeout = '10s'; "
	listener, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connecting to PostgreSQL: %w", err)
	}
	db := stdlib.OpenDB(*config.ConnConfig)
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &database{
		name:          "the PostgreSQL database in DATABASE_URL",
		db:            db,
		reader:        db,
		driver:        riverdatabasesql.NewWithPgxListener(db, listener),
		close:         func() { db.Close(); listener.Close() },
		shared:        true,
		columnTypes:   strings.NewReplacer("{{serial}}", "BIGSERIAL", "{{bytes}}", "BYTEA"),
		writeLock:     limitIdleTransactions + "SELECT pg_advisory_xact_lock(hashtext('checkpoint write'))",
		migrationLock: "SELECT pg_advisory_xact_lock(hashtext('checkpoint migration'))",
		now:           "CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)",
		jobHolder:     "attempted_by[cardinality(attempted_by)]",
	}, nil
}
