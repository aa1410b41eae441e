-- Where a run no longer shows a pattern, the old id leads to what the same event shows now. If the
-- rules have split a pattern, that is its commonest part.
WITH gone AS MATERIALIZED (
    SELECT old_hit.*, pattern_id, kind FROM old_hit JOIN pattern ON pattern.id = old_hit.pattern
    WHERE kind != 'behaviour'
      AND NOT EXISTS (SELECT 1 FROM hit WHERE hit.run = old_hit.run AND hit.pattern = old_hit.pattern)
), became AS (
    SELECT gone.pattern_id, kind, hit.pattern FROM gone JOIN hit USING (run, sequence)
    UNION ALL
    SELECT gone.pattern_id, kind, call.pattern
    FROM gone
    CROSS JOIN call ON call.id BETWEEN gone.run << 32 AND (gone.run << 32) + 0xffffffff
    CROSS JOIN event ON event.id = call.id + call.result AND event.sequence = gone.sequence
)
INSERT OR IGNORE INTO new_alias
SELECT became.pattern_id, pattern.pattern_id
FROM became JOIN pattern ON pattern.id = became.pattern AND pattern.kind = became.kind
GROUP BY 1, 2 ORDER BY count(*) DESC, 2;
