SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE TYPE public.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);
CREATE FUNCTION public.river_job_state_in_bitmask(bitmask bit, state public.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.delegates (
    run_id bigint NOT NULL,
    name text NOT NULL
);
CREATE TABLE public.deliveries (
    id text NOT NULL,
    received_at bigint NOT NULL
);
CREATE TABLE public.marks (
    name text NOT NULL,
    value bigint NOT NULL
);
CREATE TABLE public.migrations (
    name text NOT NULL
);
CREATE TABLE public.replicas (
    id text NOT NULL,
    workers bigint NOT NULL,
    seen_at bigint NOT NULL
);
CREATE TABLE public.reports (
    run_id bigint NOT NULL,
    pull bigint NOT NULL,
    expires_at bigint NOT NULL,
    receipt bytea NOT NULL
);
CREATE TABLE public.river_job (
    id bigint NOT NULL,
    state public.river_job_state DEFAULT 'available'::public.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);
CREATE SEQUENCE public.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_job_id_seq OWNED BY public.river_job.id;
CREATE UNLOGGED TABLE public.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);
CREATE TABLE public.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);
CREATE TABLE public.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);
CREATE SEQUENCE public.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_notification_id_seq OWNED BY public.river_notification.id;
CREATE TABLE public.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public.runs (
    id bigint NOT NULL,
    delivery text NOT NULL,
    token text NOT NULL,
    origin text NOT NULL,
    installation bigint NOT NULL,
    repository_id bigint NOT NULL,
    repository text NOT NULL,
    pull bigint NOT NULL,
    author text NOT NULL,
    head text NOT NULL,
    base_branch text NOT NULL,
    group_base text NOT NULL,
    created_at bigint NOT NULL,
    stage text NOT NULL,
    job_id bigint,
    wake_at bigint DEFAULT 0 NOT NULL,
    nudged boolean DEFAULT false NOT NULL,
    superseded boolean DEFAULT false NOT NULL,
    attempts bigint DEFAULT 0 NOT NULL,
    problem text DEFAULT ''::text NOT NULL,
    check_run_id bigint DEFAULT 0 NOT NULL
);
CREATE SEQUENCE public.runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.runs_id_seq OWNED BY public.runs.id;
ALTER TABLE ONLY public.river_job ALTER COLUMN id SET DEFAULT nextval('public.river_job_id_seq'::regclass);
ALTER TABLE ONLY public.river_notification ALTER COLUMN id SET DEFAULT nextval('public.river_notification_id_seq'::regclass);
ALTER TABLE ONLY public.runs ALTER COLUMN id SET DEFAULT nextval('public.runs_id_seq'::regclass);
INSERT INTO public.delegates VALUES (2, 'ci / test');
INSERT INTO public.deliveries VALUES ('finished', 1798193646653);
INSERT INTO public.deliveries VALUES ('waiting', 1798193646739);
INSERT INTO public.deliveries VALUES ('running', 1798193646781);
INSERT INTO public.deliveries VALUES ('queued', 1798193646794);
INSERT INTO public.marks VALUES ('caught up', 1798193646799);
INSERT INTO public.migrations VALUES ('001_runs.sql');
INSERT INTO public.replicas VALUES ('MGET5KIO2USWEHPENGWTUYQQ3H', 8, 1798193646515);
INSERT INTO public.reports VALUES (1, 3, 4951793646716, '\x7b0a202022736368656d61223a2022636865636b706f696e742e726563656970742f7631222c0a20202267617465223a20226661696c222c0a20202262617365223a202238623230336136323935633362363737396664306661623163656661346664613231613636386465222c0a202022626173655f726566223a20226f726967696e2f6d61696e222c0a2020226d657267655f62617365223a202238623230336136323935633362363737396664306661623163656661346664613231613636386465222c0a20202268656164223a202237653435366366643137343565353036623566303339363830366561343033356565313234313237222c0a202022756e636f6d6d6974746564223a2066616c73652c0a202022626173655f74726565223a202236376331363338363339353235666663353031663664643963366137386637653430336134306238222c0a202022686561645f74726565223a202231373031643962393061616635303632393062363332643535313833386332363432373463343138222c0a202022706f6c696379223a207b0a2020202022736f75726365223a202264656661756c74222c0a2020202022737472696374223a2066616c73650a20207d2c0a2020227461736b73223a205b0a202020207b0a2020202020202266696c65223a20225441534b532e6d64222c0a202020202020226c696e65223a20312c0a202020202020226964223a202231222c0a202020202020227469746c65223a20224772656574206067726565742e70793a677265657460222c0a202020202020226c6576656c223a20226175746f222c0a202020202020226465636c61726564223a20747275652c0a2020202020202276657264696374223a20226661696c6564222c0a2020202020202266696e64696e6773223a205b0a20202020202020207b0a202020202020202020202272756c65223a202273747562222c0a20202020202020202020227365766572697479223a20226661696c757265222c0a202020202020202020202270617468223a202267726565742e7079222c0a20202020202020202020226c696e65223a20312c0a2020202020202020202022656e645f6c696e65223a20322c0a20202020202020202020226d657373616765223a20226772656574206f6e6c7920726169736573204e6f74496d706c656d656e7465644572726f723b20696d706c656d656e74206974206f7220756e7469636b2031222c0a202020202020202020202265786365727074223a207b0a2020202020202020202020202266697273745f6c696e65223a20312c0a202020202020202020202020226c696e6573223a205b0a202020202020202020202020202022646566206772656574286e616d65293a222c0a202020202020202020202020202022202020207261697365204e6f74496d706c656d656e7465644572726f72220a2020202020202020202020205d0a202020202020202020207d0a20202020202020207d0a2020202020205d2c0a2020202020202265766964656e6365223a205b0a20202020202020207b0a20202020202020202020226b696e64223a202273796d626f6c222c0a202020202020202020202270617468223a202267726565742e7079222c0a20202020202020202020226c696e65223a20312c0a2020202020202020202022656e645f6c696e65223a20322c0a20202020202020202020226d657373616765223a2022677265657420696e2067726565742e7079206973206e6577222c0a202020202020202020202265786365727074223a207b0a2020202020202020202020202266697273745f6c696e65223a20312c0a202020202020202020202020226c696e6573223a205b0a202020202020202020202020202022646566206772656574286e616d65293a222c0a202020202020202020202020202022202020207261697365204e6f74496d706c656d656e7465644572726f72220a2020202020202020202020205d0a202020202020202020207d0a20202020202020207d0a2020202020205d0a202020207d0a20205d2c0a20202266696e64696e6773223a205b5d2c0a20202269736f6c6174696f6e223a2022756e75736564222c0a20202272756e73223a205b5d2c0a20202270726f7465637465645f746f7563686564223a205b5d2c0a2020227365616c223a20227368613235363a62313139363235646465623432646335613235356537363534626665626333623131653539383566393431383532363730336165326164343838346238393730220a7d0a');
INSERT INTO public.river_job VALUES (6, 'running', 1, 10, '2026-12-25 10:14:06.793457+00', '2026-12-25 10:14:06.790184+00', NULL, '2026-12-25 10:14:06.790184+00', 1, '{"run_id": 3}', '{MGET5KIO2USWEHPENGWTUYQQ3H}', NULL, 'run', '{}', 'judge', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (7, 'running', 1, 10, '2026-12-25 10:14:06.798777+00', '2026-12-25 10:14:06.796025+00', NULL, '2026-12-25 10:14:06.796025+00', 1, '{"run_id": 4}', '{MGET5KIO2USWEHPENGWTUYQQ3H}', NULL, 'run', '{}', 'announce', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (1, 'completed', 1, 10, '2026-12-25 10:14:06.676819+00', '2026-12-25 10:14:06.662355+00', '2026-12-25 10:14:06.703556+00', '2026-12-25 10:14:06.662355+00', 1, '{"run_id": 1}', '{MGET5KIO2USWEHPENGWTUYQQ3H}', NULL, 'run', '{}', 'announce', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (2, 'completed', 1, 10, '2026-12-25 10:14:06.703607+00', '2026-12-25 10:14:06.692753+00', '2026-12-25 10:14:06.739396+00', '2026-12-25 10:14:06.692753+00', 1, '{"run_id": 1}', '{MGET5KIO2USWEHPENGWTUYQQ3H}', NULL, 'run', '{}', 'judge', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (3, 'completed', 1, 10, '2026-12-25 10:14:06.749055+00', '2026-12-25 10:14:06.740787+00', '2026-12-25 10:14:06.771348+00', '2026-12-25 10:14:06.740787+00', 1, '{"run_id": 2}', '{MGET5KIO2USWEHPENGWTUYQQ3H}', NULL, 'run', '{}', 'announce', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (4, 'completed', 1, 10, '2026-12-25 10:14:06.772085+00', '2026-12-25 10:14:06.76609+00', '2026-12-25 10:14:06.781186+00', '2026-12-25 10:14:06.76609+00', 1, '{"run_id": 2}', '{MGET5KIO2USWEHPENGWTUYQQ3H}', NULL, 'run', '{}', 'judge', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (5, 'completed', 1, 10, '2026-12-25 10:14:06.785171+00', '2026-12-25 10:14:06.782394+00', '2026-12-25 10:14:06.79277+00', '2026-12-25 10:14:06.782394+00', 1, '{"run_id": 3}', '{MGET5KIO2USWEHPENGWTUYQQ3H}', NULL, 'run', '{}', 'announce', '{}', NULL, NULL);
INSERT INTO public.river_leader VALUES ('2026-12-25 10:14:06.542235+00', '2026-12-25 10:14:21.542235+00', 'MGET5KIO2USWEHPENGWTUYQQ3H', 'default');
INSERT INTO public.river_migration VALUES ('main', 1, '2026-12-25 10:14:06.255554+00');
INSERT INTO public.river_migration VALUES ('main', 2, '2026-12-25 10:14:06.273617+00');
INSERT INTO public.river_migration VALUES ('main', 3, '2026-12-25 10:14:06.331602+00');
INSERT INTO public.river_migration VALUES ('main', 4, '2026-12-25 10:14:06.333666+00');
INSERT INTO public.river_migration VALUES ('main', 5, '2026-12-25 10:14:06.354435+00');
INSERT INTO public.river_migration VALUES ('main', 6, '2026-12-25 10:14:06.439558+00');
INSERT INTO public.river_migration VALUES ('main', 7, '2026-12-25 10:14:06.454231+00');
INSERT INTO public.river_migration VALUES ('main', 8, '2026-12-25 10:14:06.500377+00');
INSERT INTO public.river_queue VALUES ('announce', '2026-12-25 10:14:06.551904+00', '{}', NULL, '2026-12-25 10:14:06.551904+00');
INSERT INTO public.river_queue VALUES ('judge', '2026-12-25 10:14:06.582423+00', '{}', NULL, '2026-12-25 10:14:06.582423+00');
INSERT INTO public.runs VALUES (1, 'finished', 'PA4733LLTZAT3DAVGGKBXEJGCT', 'https://checkpoint.example.com', 1, 1099511627776, 'acme/shop', 3, 'author', 'finished', 'main', '', 1798193646656, 'done', NULL, 0, false, false, 0, '', 77);
INSERT INTO public.runs VALUES (2, 'waiting', 'RWOPQORTR4F4ZIDO3AWHHMZKAG', 'https://checkpoint.example.com', 1, 1099511627776, 'acme/shop', 3, 'author', 'waiting', 'main', '', 1798193646740, 'judge', NULL, 4951793646780, false, false, 0, '', 77);
INSERT INTO public.runs VALUES (3, 'running', '2ZW4XCRKZGWDUMFVLQP4D5BQYQ', 'https://checkpoint.example.com', 1, 1099511627776, 'acme/shop', 3, 'author', 'running', 'main', '', 1798193646782, 'judge', 6, 0, false, false, 1, '', 77);
INSERT INTO public.runs VALUES (4, 'queued', 'EAQYEVDUJU5GCYI4NPVHEMEUHI', 'https://checkpoint.example.com', 1, 1099511627776, 'acme/shop', 3, 'author', 'queued', 'main', '', 1798193646795, 'announce', 7, 0, false, false, 1, '', 0);
SELECT pg_catalog.setval('public.river_job_id_seq', 7, true);
SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);
SELECT pg_catalog.setval('public.runs_id_seq', 4, true);
ALTER TABLE ONLY public.delegates
    ADD CONSTRAINT delegates_pkey PRIMARY KEY (run_id, name);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.replicas
    ADD CONSTRAINT replicas_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY public.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);
ALTER TABLE ONLY public.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_token_key UNIQUE (token);
CREATE INDEX deliveries_by_age ON public.deliveries USING btree (received_at);
CREATE INDEX reports_by_expiry ON public.reports USING btree (expires_at);
CREATE INDEX river_job_args_index ON public.river_job USING gin (args);
CREATE INDEX river_job_kind ON public.river_job USING btree (kind);
CREATE INDEX river_job_metadata_index ON public.river_job USING gin (metadata);
CREATE INDEX river_job_prioritized_fetching_index ON public.river_job USING btree (state, queue, priority, scheduled_at, id);
CREATE INDEX river_job_state_and_finalized_at_index ON public.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);
CREATE UNIQUE INDEX river_job_unique_idx ON public.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND public.river_job_state_in_bitmask(unique_states, state));
CREATE INDEX river_notification_created_at_idx ON public.river_notification USING btree (created_at);
CREATE INDEX river_notification_topic_id_idx ON public.river_notification USING btree (topic, id);
CREATE INDEX runs_by_age ON public.runs USING btree (created_at);
CREATE INDEX runs_by_head ON public.runs USING btree (repository_id, head);
CREATE INDEX runs_unfinished ON public.runs USING btree (installation, stage, id) WHERE (stage <> 'done'::text);
CREATE INDEX runs_with_jobs ON public.runs USING btree (installation, stage) WHERE (job_id IS NOT NULL);
ALTER TABLE ONLY public.delegates
    ADD CONSTRAINT delegates_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT reports_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
