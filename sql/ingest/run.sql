-- What does the writer need to know of :run_id?
SELECT id, rank, pruned,
       coalesce(json_extract(overrides, '$.batch'), json_extract(defaults, '$.batch')),
       EXISTS (SELECT 1 FROM verdict WHERE verdict.run = run.id)
FROM run WHERE run_id = :run_id;
