-- How has this case done, batch by batch?
-- :case
SELECT date(min(date_ms) / 1000, 'unixepoch') AS day, suite, batch, harness,
       sum(outcome = 'pass') AS passed, sum(outcome = 'fail') AS failed,
       sum(outcome IN ('invalid', 'unjudged')) AS other
FROM runs
WHERE case_id = :case
GROUP BY suite, batch, harness
ORDER BY min(date_ms), suite, batch, harness;
