-- Starts an empty list of runs for a script to work on.
CREATE TEMP TABLE IF NOT EXISTS chosen (run INTEGER PRIMARY KEY);
DELETE FROM chosen;
