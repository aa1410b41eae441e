-- Which batches have runs that arrived after :run?
SELECT batch FROM summary CROSS JOIN cohort ON cohort.id = summary.cohort
WHERE summary.run > :run AND batch IS NOT NULL
GROUP BY batch ORDER BY min(summary.run);
