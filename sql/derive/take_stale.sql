-- Takes the oldest run off the list of stale ones.
DELETE FROM stale_run WHERE run = (SELECT min(run) FROM stale_run) RETURNING run;
