-- Notes that :path has been read.
INSERT OR REPLACE INTO source_file
VALUES (:path, :signature, :format, :files, (SELECT coalesce(max(id), 0) FROM batch_origin));
