-- Which result tables have been read?
SELECT content, lineage, name, sample FROM table_file;
