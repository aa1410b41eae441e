-- Notes how far joining has come. Verdicts that stand stay pinned until their batch has trajectories.
INSERT OR REPLACE INTO setting VALUES ('joined', (SELECT max(id) FROM run));
DELETE FROM setting WHERE name = 'changed_since_join';
DELETE FROM pinned_verdict
WHERE run NOT IN (SELECT run FROM verdict WHERE judges IS NULL AND form IS NOT NULL)
   OR EXISTS (SELECT 1 FROM cohort CROSS JOIN summary ON summary.cohort = cohort.id
              WHERE cohort.batch = pinned_verdict.batch
                AND summary.run NOT IN (SELECT run FROM verdict));
