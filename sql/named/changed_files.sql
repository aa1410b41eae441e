-- Which files do runs change, and how often do those runs fail?
-- :limit = 20
SELECT payload_json ->> 'path' AS path, count(DISTINCT run_id) AS runs,
       count(DISTINCT run_id) FILTER (WHERE outcome = 'fail') AS failed_runs
FROM trace_event JOIN runs USING (run_id)
WHERE event_type = 'file_changed'
GROUP BY path
ORDER BY runs DESC, path
LIMIT :limit;
