-- Which writer changed :run last, if it is stale?
SELECT writer FROM stale_run WHERE run = :run;
