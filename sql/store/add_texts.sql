-- Adds the texts in :rows. Each gets the id after the largest.
INSERT OR FAIL INTO text (body) SELECT c0 FROM staged(:rows);
