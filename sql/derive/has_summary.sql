-- Has :run been derived?
SELECT run FROM summary WHERE run = :run;
