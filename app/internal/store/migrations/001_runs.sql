-- Times are milliseconds since 1970. {{serial}} and {{bytes}} are the two types
-- that SQLite and PostgreSQL spell differently.

CREATE TABLE deliveries (
    id          TEXT PRIMARY KEY,
    received_at BIGINT NOT NULL
);
CREATE INDEX deliveries_by_age ON deliveries (received_at);

CREATE TABLE runs (
    id            {{serial}} PRIMARY KEY,
    delivery      TEXT NOT NULL,
    token         TEXT NOT NULL UNIQUE,
    origin        TEXT NOT NULL,
    installation  BIGINT NOT NULL,
    repository_id BIGINT NOT NULL,
    repository    TEXT NOT NULL,
    pull          BIGINT NOT NULL,
    author        TEXT NOT NULL,
    head          TEXT NOT NULL,
    base_branch   TEXT NOT NULL,
    group_base    TEXT NOT NULL,
    created_at    BIGINT NOT NULL,

    stage         TEXT NOT NULL,
    job_id        BIGINT,
    wake_at       BIGINT NOT NULL DEFAULT 0,
    nudged        BOOLEAN NOT NULL DEFAULT FALSE,
    superseded    BOOLEAN NOT NULL DEFAULT FALSE,
    attempts      BIGINT NOT NULL DEFAULT 0,
    problem       TEXT NOT NULL DEFAULT '',
    check_run_id  BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX runs_by_head ON runs (repository_id, head);
CREATE INDEX runs_by_age ON runs (created_at);
CREATE INDEX runs_unfinished ON runs (installation, stage, id) WHERE stage <> 'done';
CREATE INDEX runs_with_jobs ON runs (installation, stage) WHERE job_id IS NOT NULL;

CREATE TABLE delegates (
    run_id BIGINT NOT NULL REFERENCES runs ON DELETE CASCADE,
    name   TEXT NOT NULL,
    PRIMARY KEY (run_id, name)
);

CREATE TABLE reports (
    run_id     BIGINT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    pull       BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    receipt    {{bytes}} NOT NULL
);
CREATE INDEX reports_by_expiry ON reports (expires_at);

CREATE TABLE replicas (
    id      TEXT PRIMARY KEY,
    workers BIGINT NOT NULL,
    seen_at BIGINT NOT NULL
);

CREATE TABLE marks (
    name  TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);
