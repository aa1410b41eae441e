-- Which ids come just before and just after :run_id?
SELECT (SELECT max(run_id) FROM run WHERE run_id < :run_id),
       (SELECT min(run_id) FROM run WHERE run_id > :run_id);
