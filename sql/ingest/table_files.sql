-- Which result tables have been read, the smallest first?
SELECT bytes, content, lineage FROM table_file ORDER BY bytes;
