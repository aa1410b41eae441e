-- What is the cohort :id?
SELECT batch, suite, harness, harness_version, workflow_rev, model, source, labels, setup
FROM cohort WHERE id = :id;
