-- Which runs are selected, with their earlier attempts, and :with_verdicts all that judge them?
WITH RECURSIVE latest AS NOT MATERIALIZED (
    SELECT * FROM keyed_attempts AS runs WHERE NOT superseded AND SELECTED
), retried AS MATERIALIZED (
    SELECT batch, suite, harness, model, case_id, trial FROM latest WHERE attempt IS NOT NULL
), wanted (key) AS (
    SELECT key FROM latest
    UNION
    SELECT key FROM keyed_attempts AS earlier CROSS JOIN retried AS last
        ON last.case_id IS earlier.case_id AND last.trial IS earlier.trial
        AND last.batch IS earlier.batch AND last.suite IS earlier.suite
        AND last.harness IS earlier.harness AND coalesce(last.model = earlier.model, TRUE)
    WHERE earlier.attempt IS NOT NULL AND superseded
    UNION
    SELECT verdict FROM wanted CROSS JOIN attached_verdict ON run = key WHERE :with_verdicts
)
SELECT key FROM wanted ORDER BY key;
