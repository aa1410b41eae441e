-- What does the summary of the run :run say, even if it was tried again? Is it pruned?
SELECT json_object('run_id', run_id, 'batch', batch, 'suite', suite, 'case_id', case_id,
                   'category', category, 'harness', harness, 'harness_version', harness_version,
                   'model', model, 'trial', trial, 'attempt', attempt, 'outcome', outcome,
                   'score', score, 'failure_class', failure_class, 'second_class', second_class,
                   'date_ms', date_ms, 'duration_ms', duration_ms, 'tool_calls', tool_calls,
                   'tool_errors', tool_errors, 'input_tokens', input_tokens,
                   'output_tokens', output_tokens, 'cost_usd', cost_usd, 'source', source,
                   'labels', json(labels)),
       (SELECT pruned IS NOT NULL FROM run WHERE id = key)
FROM keyed_attempts WHERE key = :run;
