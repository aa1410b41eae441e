-- How a writer uses the file. Readers and the writer never block each other, a commit is synced,
-- and what is deleted is overwritten. The cache holds a whole step of `ingest`: a page that is
-- spilled and then changed has SQLite read the rest of the log again for its checksums.
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA secure_delete = ON;
PRAGMA cache_spill = ON;
PRAGMA cache_size = -16384;
PRAGMA wal_autocheckpoint = 128;
