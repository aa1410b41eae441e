-- Which calls match this regular expression?
-- :regex
-- :limit = 20
SELECT run_id, sequence, failed, input
FROM tool_calls
WHERE input REGEXP :regex
LIMIT :limit;
