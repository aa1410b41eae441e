-- Removes the chosen runs, with their verdicts, their labels and all that was derived from them.
INSERT OR IGNORE INTO chosen SELECT verdict FROM attached_verdict WHERE run IN chosen;
-- Those have the verdicts of copied reports behind them.
INSERT OR IGNORE INTO chosen SELECT verdict FROM attached_verdict WHERE run IN chosen;
-- Of a trial's attempts that stay, an earlier one may count again, and a later one costs less.
INSERT OR REPLACE INTO stale_run
SELECT run, 0 FROM summary
WHERE (superseded OR cost_usd IS NOT attempt_cost_usd)
  AND eval_case IN (
      SELECT eval_case FROM summary WHERE run IN chosen
      UNION SELECT id FROM eval_case
            WHERE case_id IN (SELECT case_id FROM keyed_attempts WHERE key IN chosen));

DELETE FROM event WHERE id IN (
    SELECT event.id FROM chosen CROSS JOIN event ON event.id BETWEEN run << 32 AND (run << 32) + 0xffffffff);
DELETE FROM call WHERE id IN (
    SELECT call.id FROM chosen CROSS JOIN call ON call.id BETWEEN run << 32 AND (run << 32) + 0xffffffff);
DELETE FROM label WHERE kind = 'run' AND target IN (SELECT run_id FROM run WHERE id IN chosen);
DELETE FROM hit WHERE run IN chosen;
DELETE FROM borrowed_event WHERE run IN chosen;
DELETE FROM summary WHERE run IN chosen;
DELETE FROM stale_run WHERE run IN chosen;
DELETE FROM pinned_verdict WHERE run IN chosen;
DELETE FROM verdict WHERE run IN chosen;
DELETE FROM run WHERE id IN chosen;

-- Their files can be read again, their batches' names are free, and their keys may be used anew.
UPDATE source_file SET signature = 0;
DELETE FROM batch_origin
WHERE batch NOT IN (SELECT batch FROM keyed_attempts WHERE batch IS NOT NULL
                    UNION SELECT coalesce(defaults ->> 'batch', '') FROM run
                          WHERE id IN (SELECT run FROM verdict));
DELETE FROM setting WHERE name = 'joined';
