-- Which batch did the runner last work on, for :suite and any of the JSON list :harnesses?
SELECT batch
FROM cohort JOIN summary ON summary.cohort = cohort.id
WHERE source = 'runner' AND suite = :suite AND harness IN (SELECT value FROM json_each(:harnesses))
ORDER BY date_ms DESC
LIMIT 1;
