-- Which :limit of those that run_counts.sql counts are the greatest by :order, a TmRunOrder?
-- With :all, the first sort is by key: it is slow in any other order once it outgrows memory.
WITH listed AS NOT MATERIALIZED (
    SELECT run, json_extract(detail, '$.needs_review') AS needs_review,
           CASE :order WHEN 0 THEN date_ms WHEN 1 THEN duration_ms WHEN 2 THEN cost_usd
                       WHEN 3 THEN tool_calls WHEN 4 THEN tool_errors END AS measure
    FROM summary WHERE IS_CHOSEN AND (NOT :needs_review OR needs_review)
    ORDER BY iif(:all, 0, measure) DESC, run LIMIT :limit)
SELECT run_id, case_id, outcome, harness, failure_class, trial, tool_calls,
       tool_errors, duration_ms, cost_usd, model, batch, suite, date_ms, category, score,
       input_tokens, output_tokens, source, needs_review
FROM (SELECT * FROM listed ORDER BY run LIMIT -1) AS listed
CROSS JOIN keyed_attempts ON key = listed.run
ORDER BY measure DESC, key;
