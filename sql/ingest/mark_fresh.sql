-- Notes that :run is being derived.
DELETE FROM stale_run WHERE run = :run;
