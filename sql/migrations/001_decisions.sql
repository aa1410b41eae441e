-- What people decide. It is keyed by the ids that they see, and survives `reindex`.

CREATE TABLE proposal (
    proposal_id TEXT PRIMARY KEY,
    pattern_id  TEXT,
    status      TEXT NOT NULL
);

CREATE VIEW proposals AS
SELECT proposal_id, pattern_id, status FROM proposal;
