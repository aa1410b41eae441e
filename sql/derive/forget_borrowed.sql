-- Removes the rows of `borrowed_event` that were derived from :run.
DELETE FROM borrowed_event WHERE run = :run;
