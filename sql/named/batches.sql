-- Which batches does the store hold, the newest first?
-- :limit = 20
SELECT batch, datetime(max(date_ms) / 1000, 'unixepoch') AS last_run,
       count(DISTINCT harness) AS harnesses, count(*) AS runs, sum(outcome = 'pass') AS passed
FROM runs
GROUP BY batch
ORDER BY max(date_ms) DESC, batch
LIMIT :limit;
