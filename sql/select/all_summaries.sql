-- Hands every run to store/select.c.
SELECT collect_run(run, figures, cost_usd, detail)
FROM summary WHERE NOT superseded;
