-- Which runs are in the batches that wait for verdicts, or that --verdicts-for has named? The last
-- columns say if the batch was named after a file or job, and have the forms of the verdicts that
-- they have for good.
WITH wanted AS (
    SELECT batch FROM summary JOIN cohort ON cohort.id = summary.cohort WHERE awaits_verdict
    UNION SELECT batch FROM pinned_verdict
)
SELECT summary.run, run_id, cohort.suite, case_id, harness, model, trial, batch,
       coalesce((SELECT stem FROM batch_origin WHERE batch_origin.batch = cohort.batch),
                defaults ->> 'job'),
       awaits_verdict, batch IN (SELECT batch FROM batch_origin),
       (SELECT json_group_array(form) FROM verdict
        WHERE judges = run.run_id AND basis != 'case' AND form IS NOT NULL
          AND verdict.run NOT IN (SELECT run FROM pinned_verdict))
FROM cohort
CROSS JOIN summary ON summary.cohort = cohort.id
JOIN eval_case ON eval_case.id = summary.eval_case
JOIN run ON run.id = summary.run
WHERE batch IN wanted AND case_id IS NOT NULL AND NOT superseded
  AND NOT EXISTS (SELECT 1 FROM verdict WHERE verdict.run = summary.run)
ORDER BY summary.run;
