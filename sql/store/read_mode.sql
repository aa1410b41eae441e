-- How a reader uses the file. The transaction stays open, so all its answers agree.
PRAGMA query_only = ON;
BEGIN;
