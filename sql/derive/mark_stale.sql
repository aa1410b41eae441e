-- Notes that :run must be derived again.
INSERT OR REPLACE INTO stale_run VALUES (:run, 0);
