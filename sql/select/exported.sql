-- Which runs are selected, with their earlier attempts and the verdicts on them?
WITH chosen AS NOT MATERIALIZED (SELECT key FROM keyed_attempts AS runs WHERE SELECTED)
SELECT key FROM (SELECT key FROM chosen
                 UNION ALL
                 SELECT verdict FROM attached_verdict WHERE run IN chosen)
ORDER BY +key;
