-- Notes a result table that has been read, and lets go of the samples of earlier ones of its :name.
INSERT OR REPLACE INTO table_file
SELECT content, lineage, name, NULL FROM table_file WHERE name = :name AND sample IS NOT NULL
UNION ALL SELECT :content, :lineage, :name, :sample;
