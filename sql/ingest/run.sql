-- What does the writer need to know of :run_id?
SELECT id, rank, pruned IS NOT NULL,
       coalesce(json_extract(overrides, '$.batch'), json_extract(defaults, '$.batch')),
       coalesce(json_extract(defaults, '$.records'), 0), json_extract(defaults, '$.case_id') IS NOT NULL
FROM run WHERE run_id = :run_id;
