-- As values.sql, for what all runs of a cohort share. It looks at the newest selected run of each
-- cohort alone, and so takes no longer in a store of many nights.
SELECT KEY AS found FROM keyed_attempts
WHERE found IS NOT NULL AND key IN (
    SELECT (SELECT key FROM keyed_attempts AS runs
            WHERE cohort_key = each.id AND NOT superseded AND SELECTED
            ORDER BY date_ms DESC, key DESC LIMIT 1)
    FROM (SELECT id FROM cohort) AS each)
GROUP BY found ORDER BY max(date_ms) DESC, max(key) DESC;
