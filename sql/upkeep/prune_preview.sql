-- What would the runs in the JSON list :keys lose, by batch? Without :whole_runs, those that were
-- pruned before have nothing to lose.
SELECT batch, count(*), min(date_ms), max(date_ms),
       sum((SELECT count(*) FROM event WHERE id BETWEEN key << 32 AND (key << 32) + 0xffffffff))
FROM keyed_attempts JOIN run ON run.id = key
WHERE key IN (SELECT value FROM json_each(:keys)) AND (:whole_runs OR pruned IS NULL)
GROUP BY batch ORDER BY min(date_ms);
