-- Which checks reject the most runs?
-- :limit = 20
SELECT payload_json ->> 'check' AS "check", payload_json ->> 'gate' AS gate,
       count(DISTINCT run_id) AS runs
FROM trace_event JOIN runs USING (run_id)
WHERE event_type = 'verification_failed'
GROUP BY 1, 2
ORDER BY runs DESC, 1, 2
LIMIT :limit;
