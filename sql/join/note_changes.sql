-- Notes that stored runs have changed: one may have gained its case, or a verdict of its own.
INSERT OR REPLACE INTO setting SELECT 'changed_since_join', 1
WHERE EXISTS (SELECT 1 FROM stale_run) AND EXISTS (SELECT 1 FROM verdict WHERE form IS NOT NULL);
