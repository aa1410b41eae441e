-- Notes how far joining has come.
INSERT OR REPLACE INTO setting VALUES ('joined', (SELECT max(id) FROM run));
DELETE FROM pinned_verdict;
