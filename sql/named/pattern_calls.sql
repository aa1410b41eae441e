-- Which calls ended in this pattern?
-- :pattern
-- :limit = 20
SELECT run_id, sequence, exit_code, input
FROM tool_calls
WHERE pattern_id = :pattern
ORDER BY run_id, sequence
LIMIT :limit;
