-- Which runs' ids start with :prefix? An exact match comes first.
SELECT run.id, run_id FROM run JOIN summary ON summary.run = run.id
WHERE run_id >= :prefix AND run_id < :prefix || char(0x10ffff)
ORDER BY run_id LIMIT 3;
