-- Which is the first of :stem, :stem-2 and so on that no batch has? Reports on a job (:is_report)
-- and the job's own runs do not take the name from each other.
WITH RECURSIVE taken AS (
    SELECT batch FROM batch_origin WHERE is_report = :is_report
    UNION
    SELECT batch FROM cohort
    WHERE NOT :is_report AND EXISTS (SELECT 1 FROM summary WHERE summary.cohort = cohort.id
                                     AND summary.run NOT IN (SELECT run FROM verdict))
), tried (number, name) AS (
    SELECT 1, :stem
    UNION ALL
    SELECT number + 1, :stem || '-' || (number + 1) FROM tried WHERE name IN taken
)
SELECT name FROM tried ORDER BY number DESC LIMIT 1;
