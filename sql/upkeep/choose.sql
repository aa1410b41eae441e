-- Adds the runs in :rows to the list.
INSERT OR IGNORE INTO chosen SELECT c0 FROM staged(:rows);
