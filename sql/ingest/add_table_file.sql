-- Notes a result table that has been read.
INSERT OR IGNORE INTO table_file VALUES (:bytes, :content, :lineage);
