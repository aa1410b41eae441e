-- Which cases both pass and fail in one version, under one harness and model?
-- :limit = 20
SELECT suite, case_id, harness, model, count(*) AS trials, sum(outcome = 'pass') AS passed
FROM runs
WHERE outcome IN ('pass', 'fail') AND case_id IS NOT NULL
GROUP BY suite, case_id, case_version, harness, model
HAVING passed BETWEEN 1 AND trials - 1
ORDER BY min(passed, trials - passed) DESC, suite, case_id, harness, model
LIMIT :limit;
