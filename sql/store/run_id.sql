-- What is the id of :run?
SELECT run_id FROM run WHERE id = :run;
