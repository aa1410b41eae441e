-- Which is the first of :stem, :stem-2 and so on that no batch has? A job's own runs and each
-- :report_form of verdicts on it do not take the name from each other.
WITH RECURSIVE taken AS (
    SELECT batch FROM batch_origin WHERE report_form IS :report_form
    UNION
    SELECT batch FROM cohort
    WHERE :report_form IS NULL AND EXISTS (SELECT 1 FROM summary WHERE summary.cohort = cohort.id
                                     AND summary.run NOT IN (SELECT run FROM verdict))
), tried (number, name) AS (
    SELECT 1, :stem
    UNION ALL
    SELECT number + 1, :stem || '-' || (number + 1) FROM tried WHERE name IN taken
)
SELECT name FROM tried ORDER BY number DESC LIMIT 1;
