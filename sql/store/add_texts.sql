-- Adds the texts in :rows.
INSERT OR FAIL INTO text (id, body) SELECT c0, c1 FROM staged(:rows);
