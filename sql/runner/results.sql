-- How did each trial in :batch of :suite by the JSON list :harnesses end? The reason for one that
-- did not pass is its error (type 14 is run_finished), else its failed checks (type 11).
SELECT run_id, case_id, trial, harness, outcome, score, attempt, duration_ms, cost_usd, batch,
       CASE WHEN outcome != 'pass' THEN coalesce(
           (SELECT json_extract(payload_json, '$.error') FROM event JOIN whole_event USING (id)
            WHERE id BETWEEN key << 32 AND (key << 32) + 0xffffffff AND type = 14),
           (SELECT 'failed: ' || group_concat(json_extract(payload, '$.check'), ', ') FROM event
            WHERE id BETWEEN key << 32 AND (key << 32) + 0xffffffff AND type = 11))
       END AS reason
FROM keyed_attempts
WHERE batch = :batch AND suite = :suite AND source = 'runner' AND NOT superseded
  AND harness IN (SELECT value FROM json_each(:harnesses))
ORDER BY case_id, harness, trial;
