-- Which verdicts came for the run :run_id after it, in the order of arrival?
SELECT authority, outcome, score, date_ms, source FROM verdicts WHERE run_id = :run_id
ORDER BY date_ms, verdict_id;
