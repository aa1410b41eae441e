-- The stable interface. It needs no function of tracemine's, so the stock sqlite3 shell reads it.
-- A run's rows of `event` and `call` are found by range and its `run` by shift: both conditions
-- are given, so that the planner can start from either side.

CREATE VIEW attached_verdict AS
SELECT verdict.run AS verdict, run.id AS run, authority, form
FROM verdict JOIN run ON run.run_id = verdict.judges;

CREATE VIEW keyed_attempts AS
SELECT summary.run AS key, summary.cohort AS cohort_key, superseded, run_id, batch, cohort.suite, case_id, case_version, category,
       difficulty, harness, harness_version, workflow_rev, model, trial, attempt,
       CASE outcome WHEN 0 THEN 'pass' WHEN 1 THEN 'fail' WHEN 2 THEN 'invalid' ELSE 'unjudged' END
           AS outcome,
       score, coalesce(person_class.class, summary.class) AS failure_class,
       iif(person_class.run IS NULL, summary.second_class, person_class.second_class) AS second_class,
       date_ms, duration_ms, tool_calls, tool_errors,
       input_tokens, cached_tokens, output_tokens, cost_usd, attempt_cost_usd, cohort.source, labels
FROM summary
JOIN cohort ON cohort.id = summary.cohort
JOIN eval_case ON eval_case.id = summary.eval_case
JOIN run ON run.id = summary.run
LEFT JOIN person_class ON person_class.run = summary.run AND summary.class IS NOT NULL;

CREATE VIEW runs AS
SELECT run_id, batch, suite, case_id, case_version, category, difficulty, harness, harness_version,
       workflow_rev, model, trial, outcome, score, failure_class, date_ms, duration_ms, tool_calls,
       tool_errors, input_tokens, output_tokens, cost_usd, source, labels, cached_tokens,
       second_class, attempt
FROM keyed_attempts WHERE NOT superseded;

CREATE VIEW attempts AS
SELECT run_id, batch, suite, case_id, harness, model, trial, attempt, superseded, outcome,
       failure_class, date_ms, duration_ms, attempt_cost_usd AS cost_usd
FROM keyed_attempts;

CREATE VIEW whole_event AS
SELECT event.id, sequence, coalesce(other_type, event_type.name) AS event_type, timestamp_ms,
       CASE WHEN text IS NULL THEN payload
            ELSE json_set(payload, text_path, (SELECT body FROM text WHERE text.id = event.text))
       END AS payload_json
FROM event LEFT JOIN event_type ON event_type.id = event.type;

CREATE VIEW trace_event AS
SELECT run_id, sequence, event_type, timestamp_ms, payload_json
FROM run CROSS JOIN whole_event AS event
    ON event.id BETWEEN run.id << 32 AND (run.id << 32) + 0xffffffff
WHERE NOT EXISTS (SELECT 1 FROM attached_verdict WHERE verdict = run.id)
UNION ALL
SELECT run_id, borrowed_event.sequence, event_type, timestamp_ms, payload_json
FROM borrowed_event
JOIN run ON run.id = borrowed_event.run
JOIN whole_event AS event ON event.id = borrowed_event.event;

CREATE VIEW tool_calls AS
SELECT run_id, request.sequence,
       coalesce(json_extract(request.payload, '$.tool'), json_extract(answer.payload, '$.tool'))
           AS tool,
       json_extract(request.payload, '$.input') AS input,
       coalesce((SELECT body FROM text WHERE text.id = answer.text),
                json_extract(answer.payload, '$.output'), json_extract(answer.payload, '$.reason'))
           AS output,
       json_extract(answer.payload, '$.exit_code') AS exit_code, failed,
       json_extract(answer.payload, '$.duration_ms') AS duration_ms,
       pattern_id, answer.sequence AS result_sequence
FROM call
JOIN run ON run.id = call.id >> 32 AND call.id BETWEEN run.id << 32 AND (run.id << 32) + 0xffffffff
JOIN event AS request ON request.id = call.id
LEFT JOIN event AS answer ON answer.id = call.id + call.result
LEFT JOIN pattern ON pattern.id = call.pattern;

CREATE VIEW patterns AS
SELECT pattern_id, kind, title, coalesce(pattern_label.family, pattern.family) AS family,
       coalesce(pattern_label.class, pattern.class) AS class, subject, coalesce(ignored, 0) AS ignored
FROM pattern LEFT JOIN pattern_label USING (pattern_id)
WHERE EXISTS (SELECT 1 FROM hit WHERE hit.pattern = pattern.id);

CREATE VIEW pattern_runs AS
SELECT pattern_id, run_id, sequence, times, wasted_calls
FROM hit
JOIN pattern ON pattern.id = hit.pattern
JOIN summary ON summary.run = hit.run AND NOT superseded
JOIN run ON run.id = hit.run;

CREATE VIEW verdicts AS
SELECT judged.run_id, run.run_id AS verdict_id,
       CASE authority WHEN 0 THEN 'source' WHEN 1 THEN 'regrade' ELSE 'person' END AS authority,
       json_extract(payload, '$.outcome') AS outcome, json_extract(payload, '$.score') AS score,
       run.arrived_ms AS date_ms, run.source
FROM verdict
JOIN run ON run.id = verdict.run
JOIN run AS judged ON judged.run_id = verdict.judges
JOIN event ON event.id BETWEEN run.id << 32 AND (run.id << 32) + 0xffffffff AND +event.type = 14;
