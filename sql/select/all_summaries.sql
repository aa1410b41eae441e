-- Hands every run to store/select.c.
SELECT collect_run(run, cohort, eval_case, trial, outcome, score, date_ms, duration_ms, tool_calls,
                   tool_errors, input_tokens, cached_tokens, output_tokens, cost_usd, content, detail)
FROM summary WHERE NOT superseded;
