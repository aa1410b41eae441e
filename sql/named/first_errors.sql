-- What was the first error of each failed run?
-- :limit = 20
SELECT run_id, min(sequence) AS sequence, title -- SQLite takes the title from the row of min()
FROM runs JOIN pattern_runs USING (run_id) JOIN patterns USING (pattern_id)
WHERE outcome = 'fail' AND kind = 'error'
GROUP BY run_id
ORDER BY run_id
LIMIT :limit;
