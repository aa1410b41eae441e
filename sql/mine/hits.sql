-- Which patterns do the runs from :first to :last show?
SELECT run, pattern, sequence, first_call, wasted_calls
FROM hit WHERE run BETWEEN :first AND :last ORDER BY run;
