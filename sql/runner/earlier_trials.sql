-- What is the last attempt at each trial in :batch of :suite by the JSON list :harnesses? It is
-- settled unless it is invalid or was cut off before its run_finished (type 14). Its first event
-- says how many trials were planned.
SELECT case_id, harness, trial, attempt, case_version, harness_version,
       outcome IN ('pass', 'fail') OR (outcome = 'unjudged' AND EXISTS (
           SELECT 1 FROM event
           WHERE id BETWEEN key << 32 AND (key << 32) + 0xffffffff AND type = 14)) AS settled,
       (SELECT json_extract(payload, '$.trials') FROM event
        WHERE id BETWEEN key << 32 AND (key << 32) + 0xffffffff ORDER BY id LIMIT 1) AS trials
FROM keyed_attempts
WHERE batch = :batch AND suite = :suite AND source = 'runner'
  AND harness IN (SELECT value FROM json_each(:harnesses))
  AND NOT superseded
ORDER BY attempt;
