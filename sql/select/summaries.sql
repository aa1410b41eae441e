-- Hands the selected runs to store/select.c.
SELECT collect_run(run, figures, cost_usd, detail) FROM summary WHERE IS_CHOSEN;
