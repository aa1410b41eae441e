-- Which batch has the newest of the selected runs?
SELECT batch FROM keyed_attempts AS runs WHERE SELECTED ORDER BY date_ms DESC, key DESC LIMIT 1;
