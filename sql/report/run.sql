-- What is the id of the run :run, and what is the suspected cause if it did not pass?
SELECT run_id, class, second_class, class_evidence, superseded
FROM summary JOIN run ON run.id = summary.run WHERE summary.run = :run;
