-- What was noted when :path was last read?
SELECT signature, format, files, last_origin FROM source_file WHERE path = :path;
