-- What are the suspected causes of failure under each harness?
SELECT harness, failure_class, count(*) AS runs,
       count(DISTINCT json_array(suite, coalesce(case_id, run_id))) AS cases
FROM runs
WHERE failure_class IS NOT NULL
GROUP BY harness, failure_class
ORDER BY harness, runs DESC, failure_class;
