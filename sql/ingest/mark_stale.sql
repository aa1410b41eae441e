-- Notes that :writer has changed :run, and with it any run that it judges.
INSERT OR REPLACE INTO stale_run
SELECT :run, :writer UNION ALL SELECT run, 0 FROM attached_verdict WHERE verdict = :run;
