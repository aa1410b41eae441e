-- Adds the calls in :rows.
INSERT OR FAIL INTO call (id, result, failed, pattern) SELECT c0, c1, c2, c3 FROM staged(:rows);
