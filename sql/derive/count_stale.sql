-- How many runs are stale?
SELECT count(*) FROM stale_run;
