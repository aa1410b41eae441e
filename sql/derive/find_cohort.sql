-- Which cohort has this :hash?
SELECT id FROM cohort WHERE hash = :hash;
