-- Which batches began the suite :suite before the batch :batch did, the newest first?
-- The index has each cohort's runs by date, so this reads one run of each.
WITH dated AS (
    SELECT batch, min((SELECT date_ms FROM summary WHERE summary.cohort = cohort.id
                       AND NOT superseded ORDER BY date_ms LIMIT 1)) AS date_ms, min(id) AS arrival
    FROM cohort WHERE suite IS :suite GROUP BY batch)
SELECT batch FROM dated
WHERE (date_ms, arrival) < (SELECT date_ms, arrival FROM dated WHERE batch = :batch)
ORDER BY date_ms DESC, arrival DESC LIMIT :most;
