-- Adds the events in :rows.
INSERT OR FAIL INTO event (id, sequence, type, timestamp_ms, digest, text, payload, other_type)
SELECT c0, c1, c2, c3, c4, c5, c6, c7 FROM staged(:rows);
