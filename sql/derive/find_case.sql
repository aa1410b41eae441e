-- Which case has this :hash?
SELECT id FROM eval_case WHERE hash = :hash;
