-- Notes that :run must be derived again, and with it any run that it judges.
INSERT OR REPLACE INTO stale_run
SELECT :run, 0 UNION ALL SELECT run, 0 FROM attached_verdict WHERE verdict = :run;
