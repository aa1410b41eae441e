-- How a writer uses the file. Readers and the writer never block each other, a commit is synced,
-- and what is deleted is overwritten. A small cache and a short log stay in the processor's cache.
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA secure_delete = ON;
PRAGMA cache_spill = ON;
PRAGMA cache_size = -8192;
PRAGMA wal_autocheckpoint = 128;
