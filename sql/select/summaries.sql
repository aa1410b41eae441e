-- Hands the selected runs to store/select.c.
SELECT collect_run(run, cohort, eval_case, trial, outcome, score, date_ms, duration_ms, tool_calls,
                   tool_errors, input_tokens, cached_tokens, output_tokens, cost_usd, content, detail)
FROM summary
WHERE run IN (SELECT key FROM keyed_attempts AS runs WHERE NOT superseded AND SELECTED);
