-- What are pass@k and pass^k, as means over the cases that have k judged trials?
-- :k = 2
WITH cases AS (
    SELECT suite, harness, model, count(*) AS n, sum(outcome = 'pass') AS c
    FROM runs
    WHERE outcome IN ('pass', 'fail')
    GROUP BY suite, harness, model, coalesce(case_id, run_id))
SELECT suite, harness, model, sum(n >= :k) AS cases, avg(pass_at_k(n, c, :k)) AS pass_at_k,
       avg(pass_hat_k(n, c, :k)) AS pass_hat_k
FROM cases
GROUP BY suite, harness, model;
