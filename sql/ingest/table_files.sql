-- Which result tables have been read? If there is a batch :verdicts_for, the last column says which
-- of them judge another for good.
SELECT content, lineage, name, sample, lineage IN (
    SELECT report FROM verdict CROSS JOIN keyed_attempts ON run_id = judges
    WHERE EXISTS (SELECT 1 FROM cohort WHERE cohort.batch = :verdicts_for)
      AND form = 'table' AND basis IN ('user', 'name') AND batch != :verdicts_for)
FROM table_file;
