-- What is the id of the run :run, and what is the suspected cause if it did not pass?
-- The evidence is for the class that the rules gave, so it goes if a person chose another.
SELECT run_id, failure_class, keyed_attempts.second_class,
       iif(failure_class = summary.class, class_evidence, NULL), summary.superseded
FROM keyed_attempts JOIN summary ON summary.run = key WHERE key = :run;
