-- Remembers which patterns the chosen runs show, and where, before they are derived again.
CREATE TEMP TABLE IF NOT EXISTS old_hit (run INTEGER, sequence INTEGER, pattern INTEGER);
DELETE FROM old_hit;
INSERT INTO old_hit SELECT run, sequence, pattern FROM hit WHERE run IN chosen;
