-- Which values do the selected runs have in one column or label, the newest run's first?
SELECT KEY AS found FROM keyed_attempts AS runs
WHERE NOT superseded AND found IS NOT NULL AND SELECTED
GROUP BY found ORDER BY max(date_ms) DESC, max(runs.key) DESC;
