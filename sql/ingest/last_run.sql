-- What is the last run's key?
SELECT coalesce(max(id), 0) FROM run;
