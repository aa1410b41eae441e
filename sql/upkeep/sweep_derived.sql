-- Removes the derived rows that no run has any more.
DELETE FROM cohort WHERE id NOT IN (SELECT cohort FROM summary);
DELETE FROM eval_case WHERE id NOT IN (SELECT eval_case FROM summary);
DELETE FROM pattern
WHERE id NOT IN (SELECT pattern FROM hit UNION SELECT pattern FROM call WHERE pattern IS NOT NULL);
