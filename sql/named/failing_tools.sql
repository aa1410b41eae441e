-- Which tools fail most often?
-- :limit = 20
SELECT tool, count(*) AS calls, sum(failed) AS failures, round(avg(failed), 3) AS failure_rate
FROM tool_calls
GROUP BY tool
ORDER BY failures DESC, tool
LIMIT :limit;
