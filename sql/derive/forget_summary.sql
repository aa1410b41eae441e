-- Removes the rows of `summary` that were derived from :run.
DELETE FROM summary WHERE run = :run;
