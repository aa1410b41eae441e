-- How did the run :run end?
SELECT outcome FROM summary WHERE run = :run;
