-- What is the last text's id, and a number that changes when another connection commits?
SELECT (SELECT coalesce(max(id), 0) FROM text), data_version FROM pragma_data_version;
