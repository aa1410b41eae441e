-- Gives :run those of :defaults that it lacks, and their stream_end. There is a row if it changed.
UPDATE run
SET defaults = json_patch(:defaults, iif(:defaults -> 'stream_end' IS NULL, defaults,
                                         json_remove(defaults, '$.stream_end')))
WHERE id = :run AND EXISTS (
    SELECT 1 FROM json_each(:defaults) AS given
    WHERE run.defaults -> given.key IS NULL
       OR (given.key = 'stream_end' AND given.value != run.defaults -> 'stream_end'))
RETURNING id;
