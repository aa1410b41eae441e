-- How another program's file is read. Its views may call no function with side effects, nothing of
-- it goes to a temporary file, and both passes see it as of one moment.
PRAGMA trusted_schema = OFF;
PRAGMA temp_store = MEMORY;
BEGIN;
