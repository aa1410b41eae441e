-- Removes the rows of `hit` that were derived from :run.
DELETE FROM hit WHERE run = :run;
