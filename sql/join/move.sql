-- The verdict :run now :judges this run, or none, on this :basis.
UPDATE verdict SET judges = :judges, basis = :basis WHERE run = :run;
