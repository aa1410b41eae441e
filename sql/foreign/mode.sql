-- How another program's file is read. Nothing of it goes to a temporary file, and both passes see it
-- as of one moment.
PRAGMA temp_store = MEMORY;
BEGIN;
