-- Which cases has no run ever passed? Suspect the case or its judge.
-- :limit = 20
SELECT suite, case_id, count(*) AS failed, count(DISTINCT harness) AS harnesses
FROM runs
WHERE outcome IN ('pass', 'fail') AND case_id IS NOT NULL
GROUP BY suite, case_id
HAVING sum(outcome = 'pass') = 0
ORDER BY failed DESC, suite, case_id
LIMIT :limit;
