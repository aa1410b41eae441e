-- Adds the hits in :rows.
INSERT OR FAIL INTO hit (run, pattern, sequence, first_call, times, wasted_calls)
SELECT c0, c1, c2, c3, c4, c5 FROM staged(:rows);
