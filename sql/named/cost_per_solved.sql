-- What does a passing run cost, with the failed ones paid for too?
-- Only runs whose source gives a cost are counted.
SELECT suite, harness, model, count(*) AS runs, sum(outcome = 'pass') AS passed,
       round(sum(cost_usd), 2) AS cost_usd,
       round(sum(cost_usd) / nullif(sum(outcome = 'pass'), 0), 4) AS usd_per_pass
FROM runs
WHERE cost_usd IS NOT NULL
GROUP BY suite, harness, model
ORDER BY suite, usd_per_pass NULLS LAST, harness, model;
