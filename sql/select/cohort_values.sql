-- As values.sql, for what all runs of a cohort share, but the one that began last comes first: a
-- rerun into an old night does not make it the latest. It looks at the first selected run of each
-- cohort alone, and so takes no longer in a store of many nights.
SELECT KEY AS found FROM keyed_attempts
WHERE found IS NOT NULL AND key IN (
    SELECT (SELECT key FROM keyed_attempts AS runs
            WHERE cohort_key = each.id AND NOT superseded AND SELECTED
            ORDER BY date_ms, key LIMIT 1)
    FROM (SELECT id FROM cohort) AS each)
GROUP BY found ORDER BY min(date_ms) DESC, min(key) DESC;
