-- Which verdicts are joined by case, and with what labels? Those of tables only :with_tables, or if
-- a join may have to be undone. The verdicts of one report have the same `together`.
WITH labelled AS MATERIALIZED (
    SELECT verdict.*, run_id,
           json_patch(json_patch(defaults, coalesce(started.payload, '{}')), coalesce(overrides, '{}'))
               AS labels
    FROM verdict
    JOIN run ON run.id = verdict.run
    LEFT JOIN event AS started
        ON started.id BETWEEN run.id << 32 AND (run.id << 32) + 0xffffffff AND +started.type = 1
    WHERE form IS NOT NULL AND basis IS NOT 'id'
      AND (:with_tables OR run_name IS NOT NULL OR verdict.run IN (SELECT run FROM pinned_verdict)
           OR EXISTS (SELECT 1 FROM verdict WHERE basis = 'case'))
)
SELECT run, run_id, labels ->> 'suite', labels ->> 'case_id', labels ->> 'harness',
       labels ->> 'model', labels ->> 'trial', labels ->> 'batch',
       (SELECT stem FROM batch_origin WHERE batch = labels ->> 'batch'),
       coalesce(labels ->> '$.adopted.together',
                json_array(report, form, labels ->> 'batch', labels ->> 'harness', labels ->> 'model'))
           AS together,
       form, run_name, labels ->> 'report_name', judges, basis,
       (SELECT batch FROM keyed_attempts WHERE keyed_attempts.run_id = judges),
       (SELECT batch FROM pinned_verdict WHERE pinned_verdict.run = labelled.run),
       labels ->> '$.adopted.batch', labels ->> 'report_content', labels ->> 'may_be_copy' IS NOT NULL
FROM labelled WHERE labels ->> 'case_id' IS NOT NULL ORDER BY run;
