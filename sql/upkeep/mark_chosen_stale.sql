-- Notes that the chosen runs must be derived again.
INSERT OR REPLACE INTO stale_run SELECT run, 0 FROM chosen;
