-- Drops the texts of the chosen runs and of their verdicts. What was derived from them becomes part
-- of the record (see mine/pruned.h). Events that give labels, checks and outcomes stay, without
-- their texts; the start of an error stays, as the outcome may rest on it.
DELETE FROM chosen WHERE run IN (SELECT id FROM run WHERE pruned IS NOT NULL);

UPDATE run SET pruned = (
    SELECT json_object(
        'outcome', outcome, 'duration_ms', duration_ms, 'tool_calls', tool_calls,
        'tool_errors', tool_errors, 'content', content, 'class', summary.class,
        'second_class', second_class,
        'hits', json((
            SELECT json_group_array(json_object(
                'id', pattern.id, 'kind', kind, 'title', title, 'family', family,
                'class', pattern.class, 'rule', rule, 'subject', subject, 'sequence', sequence,
                'first_call', first_call, 'times', times, 'wasted_calls', wasted_calls))
            FROM hit JOIN pattern ON pattern.id = hit.pattern WHERE hit.run = summary.run)))
    FROM summary WHERE summary.run = run.id)
WHERE id IN chosen;

INSERT OR REPLACE INTO stale_run SELECT run, 0 FROM chosen;
INSERT OR IGNORE INTO chosen SELECT verdict FROM attached_verdict WHERE run IN chosen;
UPDATE run SET pruned = '{}' WHERE id IN chosen AND pruned IS NULL;

CREATE TEMP VIEW chosen_event AS
SELECT event.id, type FROM chosen CROSS JOIN event ON event.id BETWEEN run << 32 AND (run << 32) + 0xffffffff;
DELETE FROM event WHERE id IN (SELECT id FROM chosen_event WHERE type NOT IN (1, 2, 10, 11, 12, 13, 14));
UPDATE event
SET payload = json_patch(
        json_remove(payload, '$.task', '$.output', '$.reason', '$.diff', '$.columns', '$.findings',
                    '$.residual_risks', '$.improvements', '$.summary', '$.evidence', '$.criteria',
                    '$.rubric'),
        json_object('error', CASE type WHEN 14 THEN substr(coalesce(
            (SELECT body FROM text WHERE text.id = event.text), payload ->> 'error'), 1, 200) END)),
    text = NULL
WHERE id IN (SELECT id FROM chosen_event);
DROP VIEW chosen_event;
