-- Which runs cost the most, in dollars or else in tokens?
-- :limit = 20
SELECT run_id, case_id, outcome, cost_usd,
       coalesce(input_tokens + output_tokens, input_tokens, output_tokens) AS tokens, tool_calls
FROM runs
WHERE cost_usd IS NOT NULL OR tokens IS NOT NULL
ORDER BY cost_usd DESC, tokens DESC, run_id
LIMIT :limit;
