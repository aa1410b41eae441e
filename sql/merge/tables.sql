-- Notes the result tables that the other store has read, so that one which grows is known here too.
INSERT OR IGNORE INTO main.table_file SELECT * FROM other.table_file;
