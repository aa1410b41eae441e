-- What is derived from the record, for each run whenever it changes. `reindex` rebuilds it.

-- What a group of runs has in common. Here and in the next table, `hash` covers the rest.
CREATE TABLE cohort (
    id              INTEGER PRIMARY KEY,
    hash            INTEGER NOT NULL UNIQUE,
    batch           TEXT,
    suite           TEXT,
    harness         TEXT,
    harness_version TEXT,
    workflow_rev    TEXT,
    model           TEXT,
    source          TEXT,
    labels          TEXT,  -- JSON
    setup           TEXT   -- JSON: what else can make two sides differ
);
CREATE INDEX cohort_by_batch ON cohort (batch);
CREATE INDEX cohort_by_harness ON cohort (harness);

CREATE TABLE eval_case (
    id           INTEGER PRIMARY KEY,
    hash         INTEGER NOT NULL UNIQUE,
    suite        TEXT,
    case_id      TEXT,
    case_version TEXT,
    category     TEXT,
    difficulty   TEXT,
    budget       TEXT  -- JSON
);
CREATE INDEX eval_case_by_id ON eval_case (case_id);

-- One row for each run that is seen: a verdict that judges another run has none.
CREATE TABLE summary (
    run              INTEGER PRIMARY KEY,
    superseded       INTEGER NOT NULL DEFAULT 0,  -- its trial has a later attempt
    figures          BLOB NOT NULL,     -- `cohort` to `content` again; see store/figures.h
    cost_usd         REAL,              -- earlier attempts included
    detail           TEXT,              -- JSON; see mine/summary.h
    cohort           INTEGER NOT NULL,
    eval_case        INTEGER NOT NULL,
    trial            INTEGER,
    outcome          INTEGER NOT NULL,  -- TmOutcome
    score            REAL,
    date_ms          INTEGER NOT NULL,
    duration_ms      INTEGER,
    tool_calls       INTEGER,
    tool_errors      INTEGER,
    input_tokens     INTEGER,
    cached_tokens    INTEGER,
    output_tokens    INTEGER,
    content          INTEGER NOT NULL,  -- equal for runs that did and said the same
    attempt          INTEGER,
    attempt_cost_usd REAL,
    class            TEXT,              -- the suspected cause of a failed or invalid run
    second_class     TEXT,
    class_evidence   TEXT,              -- a JSON list of the sequences that show it
    awaits_verdict   INTEGER NOT NULL   -- its own events give none, so a report may
);
CREATE INDEX summary_awaiting ON summary (run) WHERE awaits_verdict;
CREATE INDEX summary_by_cohort ON summary (cohort, date_ms);
CREATE INDEX summary_by_case ON summary (eval_case);
CREATE INDEX summary_by_date ON summary (date_ms);
CREATE INDEX summary_by_attempt ON summary (eval_case, trial) WHERE attempt IS NOT NULL;

CREATE TABLE call (
    id      INTEGER PRIMARY KEY,  -- event.id of the request, or of the result if it has none
    result  INTEGER,              -- how far after `id` the result's event.id is
    failed  INTEGER NOT NULL,
    pattern INTEGER
);
CREATE INDEX call_by_pattern ON call (pattern) WHERE pattern IS NOT NULL;

CREATE TABLE pattern (
    id         INTEGER PRIMARY KEY,
    pattern_id TEXT NOT NULL UNIQUE,  -- `id` in hexadecimal
    kind       TEXT NOT NULL,
    title      TEXT NOT NULL,
    family     TEXT NOT NULL,
    class      TEXT NOT NULL,
    rule       TEXT NOT NULL,
    subject    TEXT
);

-- One run's meeting with one pattern; see TmHit.
CREATE TABLE hit (
    run          INTEGER NOT NULL,
    pattern      INTEGER NOT NULL,
    sequence     INTEGER NOT NULL,
    first_call   INTEGER NOT NULL,
    times        INTEGER NOT NULL,
    wasted_calls INTEGER NOT NULL,
    PRIMARY KEY (run, pattern)
) WITHOUT ROWID;
CREATE INDEX hit_by_pattern ON hit (pattern);

-- The evidence of verdicts, as it appears after the last event of the run that they judge.
CREATE TABLE borrowed_event (
    run      INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    event    INTEGER NOT NULL,
    PRIMARY KEY (run, sequence)
) WITHOUT ROWID;

-- What a `reindex` that is under way has found for pattern_alias.
CREATE TABLE new_alias (
    old_id TEXT PRIMARY KEY,
    new_id TEXT NOT NULL
) WITHOUT ROWID;
