-- What people decide. It is keyed by the ids that they see, and survives `reindex`.

CREATE TABLE label (
    kind         TEXT NOT NULL,  -- run or pattern
    target       TEXT NOT NULL,  -- its run_id, or the pattern_id that it had at the time
    class        TEXT,
    second_class TEXT,           -- of a run
    family       TEXT,           -- of a pattern
    ignored      INTEGER NOT NULL DEFAULT 0,
    note         TEXT,
    decided_ms   INTEGER NOT NULL,
    PRIMARY KEY (kind, target)
) WITHOUT ROWID;

-- Where new rules changed a pattern's id. `new_id` is never itself an `old_id`.
CREATE TABLE pattern_alias (
    old_id TEXT PRIMARY KEY,
    new_id TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE proposal (
    proposal_id  TEXT PRIMARY KEY,
    pattern_id   TEXT,              -- the leading pattern, by the id that it had at the time
    status       TEXT NOT NULL,     -- see mine/proposal.h
    slug         TEXT NOT NULL,     -- its failurePattern
    body         TEXT NOT NULL,     -- the file's content, as JSON
    file         TEXT,
    written      INTEGER,           -- a hash of the bytes that `propose` wrote; NULL for a person's
    created_ms   INTEGER NOT NULL,
    decided_ms   INTEGER,           -- when its status last changed
    note         TEXT,
    verification TEXT               -- JSON: what `proposals verify` last saw
);

-- Where new rules joined patterns that each had a label, the latest stands.
CREATE VIEW pattern_label AS
SELECT coalesce(new_id, target) AS pattern_id, class, family, ignored, note,
       max(decided_ms) AS decided_ms
FROM label LEFT JOIN pattern_alias ON old_id = target
WHERE kind = 'pattern'
GROUP BY 1;

-- The class that people gave a run: its own label, else the latest on a pattern that it shows.
CREATE VIEW person_class AS
SELECT run, class, second_class, max(precedence) AS precedence
FROM (SELECT run.id AS run, label.class, label.second_class, 1 << 62 AS precedence
      FROM label CROSS JOIN run ON run.run_id = label.target
      WHERE label.kind = 'run' AND label.class IS NOT NULL
      UNION ALL
      SELECT hit.run, pattern_label.class, NULL, decided_ms
      FROM pattern_label
      CROSS JOIN pattern USING (pattern_id)
      CROSS JOIN hit ON hit.pattern = pattern.id
      CROSS JOIN summary ON summary.run = hit.run
      WHERE pattern_label.class IS NOT NULL AND NOT ignored AND summary.class IS NOT NULL)
GROUP BY run;

CREATE VIEW labels AS
SELECT kind,
       coalesce((SELECT new_id FROM pattern_alias WHERE kind = 'pattern' AND old_id = target),
                target) AS target,
       class, second_class, family, ignored, note, decided_ms
FROM label;

CREATE VIEW proposals AS
SELECT proposal_id, coalesce(new_id, pattern_id) AS pattern_id, status, slug AS failure_pattern,
       file, created_ms, decided_ms, note, body AS body_json, verification AS verification_json
FROM proposal LEFT JOIN pattern_alias ON old_id = pattern_id;
