-- Which tools take the most time?
-- :limit = 20
SELECT tool, count(*) AS calls, round(median(duration_ms)) AS median_ms,
       round(percentile(duration_ms, 95)) AS p95_ms, round(sum(duration_ms) / 60000.0, 1) AS minutes
FROM tool_calls
WHERE duration_ms IS NOT NULL
GROUP BY tool
ORDER BY sum(duration_ms) DESC, tool
LIMIT :limit;
