-- The record: what was ingested. These tables change only by migration, and all else can be
-- rebuilt from them. Every text in them has been redacted.

CREATE TABLE run (
    id         INTEGER PRIMARY KEY,  -- in the order of arrival
    run_id     TEXT NOT NULL UNIQUE,
    source     TEXT NOT NULL,        -- the format it was read from
    rank       INTEGER NOT NULL,     -- of two accounts of one run, the higher replaces the lower
    arrived_ms INTEGER NOT NULL,
    -- Labels as JSON, with the fields of run_started. Its own payload comes between the two.
    defaults   TEXT NOT NULL,        -- from the file's name and place
    overrides  TEXT,                 -- from a person
    pruned     TEXT                  -- JSON: what was derived from the texts that `prune` dropped
);

-- A verdict that came apart from its trajectory is a small run of its own. It stands as a run until
-- `judges` names one that is stored; then it gives that run its outcome and its evidence.
CREATE TABLE verdict (
    run       INTEGER PRIMARY KEY,
    authority INTEGER NOT NULL,  -- 0 the source, 1 a regrade, 2 a person; the highest wins
    form      TEXT,              -- the kind of file; joining by case gives a run one of each form
    run_name  TEXT,              -- what its file calls the job
    report    INTEGER,           -- the same for verdicts that came together
    judges    TEXT,              -- a run_id
    basis     TEXT               -- why that one: id, user, name, case or twin
);
CREATE INDEX verdict_by_judged ON verdict (judges);

CREATE TABLE event (
    id           INTEGER PRIMARY KEY,  -- run.id << 32, plus its place in the order of arrival
    sequence     INTEGER NOT NULL,
    type         INTEGER NOT NULL,     -- event_type.id
    timestamp_ms INTEGER,
    digest       INTEGER NOT NULL,     -- 31 bits of its content, redacted but uncut; 0 if unknown
    text         INTEGER,              -- text.id of its main text, unless that is in the payload
    payload      TEXT NOT NULL,
    other_type   TEXT                  -- the name of a type that tracemine does not know
);

-- Long texts. One that repeats within a night is stored once.
CREATE TABLE text (
    id   INTEGER PRIMARY KEY,
    body TEXT NOT NULL
);

-- The numbers are those of TmEventType.
CREATE TABLE event_type (
    id        INTEGER PRIMARY KEY,
    name      TEXT,
    text_path TEXT  -- where event.text belongs in the payload
);
INSERT INTO event_type VALUES
    (0, NULL, NULL), (1, 'run_started', '$.task'), (2, 'context_loaded', NULL),
    (3, 'plan_created', NULL), (4, 'message', '$.text'), (5, 'tool_requested', NULL),
    (6, 'policy_denied', '$.reason'), (7, 'tool_completed', '$.output'), (8, 'file_changed', NULL),
    (9, 'verification_started', NULL), (10, 'verification_passed', '$.output'),
    (11, 'verification_failed', '$.output'), (12, 'semantic_reviewed', NULL),
    (13, 'human_intervened', '$.reason'), (14, 'run_finished', '$.error');

-- Runs that changed after their summary was made. It is committed with the change, so whoever
-- writes next finishes the work of a writer that was killed.
CREATE TABLE stale_run (
    run    INTEGER PRIMARY KEY,
    writer INTEGER NOT NULL  -- lets a writer see that another has changed the run since
);

-- Batches that were named after a job, folder or file.
CREATE TABLE batch_origin (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    origin    INTEGER NOT NULL,  -- a hash of the job's id or of the path
    stem      TEXT NOT NULL,     -- the name it asked for
    batch     TEXT NOT NULL,     -- the name it got: the stem, or the stem with -2, -3 and so on
    report_form TEXT             -- for verdicts on a job, which may share the name of its batch
);

-- Files that were read, so that one is passed over if unchanged and noticed if reused.
CREATE TABLE source_file (
    path        INTEGER PRIMARY KEY,  -- a hash
    signature   INTEGER NOT NULL,     -- of size, times and options; 0 to read it again
    format      TEXT,                 -- NULL if it has none that is known
    files       INTEGER NOT NULL,     -- more than 1 for a folder that is read as a whole
    last_origin INTEGER NOT NULL      -- the newest batch_origin.id at the time
);

-- Result tables that were read. Their rows have no ids, so a table is known by all its rows, and one
-- that has grown by having the name and the rows of the one before.
CREATE TABLE table_file (
    content INTEGER PRIMARY KEY,  -- a hash of the rows
    lineage INTEGER NOT NULL,     -- `content` of its first version; part of the ids of its rows
    name    INTEGER NOT NULL,     -- a hash
    sample  TEXT                  -- JSON: hashes of rows, in order; only for the latest of a name
);

CREATE TABLE setting (
    name TEXT PRIMARY KEY,
    value
) WITHOUT ROWID;

-- Verdicts that --verdicts-for has placed, until they are joined.
CREATE TABLE pinned_verdict (
    run   INTEGER PRIMARY KEY,
    batch TEXT NOT NULL
);
