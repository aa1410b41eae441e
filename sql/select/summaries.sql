-- Hands the selected runs to store/select.c.
SELECT collect_run(run, figures, cost_usd, detail)
FROM summary
WHERE run IN (SELECT key FROM keyed_attempts AS runs WHERE NOT superseded AND SELECTED);
