-- Which batches that were run in shards lack some? For each: the shards that it should have, those
-- that are missing, and the trials that were planned and that are here.
WITH sharded AS (
    SELECT batch, setup ->> 'shards' AS shards, payload ->> 'shard' AS shard,
           payload ->> 'planned_runs' AS planned
    FROM cohort
    CROSS JOIN summary ON summary.cohort = cohort.id AND NOT superseded
    CROSS JOIN event ON event.id BETWEEN summary.run << 32 AND (summary.run << 32) + 0xffffffff
        AND +event.type = 1
    WHERE setup ->> 'shards' IS NOT NULL
), nights AS (
    SELECT batch, max(shards) AS shards, max(planned) AS planned, count(*) AS present,
           json_group_array(DISTINCT shard) AS seen
    FROM sharded GROUP BY batch
), numbers (number) AS (
    SELECT 1 UNION ALL
    SELECT number + 1 FROM numbers WHERE number < min((SELECT max(shards) FROM nights), 100000)
)
SELECT batch, shards,
       (SELECT group_concat(number, ', ') FROM numbers
        WHERE number <= shards AND number NOT IN (SELECT value FROM json_each(seen))),
       planned, present
FROM nights WHERE present < planned ORDER BY batch;
