-- Which batches ran the suite :suite before the batch :batch did, the newest first?
-- A cohort is dated by the run that arrived last, so this reads one run of each.
WITH dated AS (
    SELECT batch, max((SELECT date_ms FROM summary WHERE summary.cohort = cohort.id
                       ORDER BY run DESC LIMIT 1)) AS date_ms, max(id) AS arrival
    FROM cohort WHERE suite IS :suite GROUP BY batch)
SELECT batch FROM dated
WHERE (date_ms, arrival) < (SELECT date_ms, arrival FROM dated WHERE batch = :batch)
ORDER BY date_ms DESC, arrival DESC LIMIT :most;
