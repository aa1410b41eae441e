-- Where every run of a batch is chosen to go to :batch, what its folder gains later goes there too.
UPDATE batch_origin SET batch = :batch
WHERE :batch IS NOT NULL AND batch IN (
    SELECT batch FROM keyed_attempts GROUP BY batch HAVING min(key IN chosen));
