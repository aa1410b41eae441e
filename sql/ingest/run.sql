-- What does the writer need to know of :run_id?
SELECT id, rank, pruned IS NOT NULL,
       coalesce(json_extract(overrides, '$.batch'), json_extract(defaults, '$.batch'))
FROM run WHERE run_id = :run_id;
