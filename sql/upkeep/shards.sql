-- Which nights lack trials, of those that were run in shards and of the batch :required? A night is
-- a suite in a batch. A trial is here once its last attempt has a run_finished (type 14), and its
-- first event says what was planned: for the night, and for each harness in all and on its shard.
WITH shares AS (
    SELECT batch, suite, harness, payload ->> 'shard' AS shard, max(setup ->> 'shards') AS shards,
           max(payload ->> 'planned_runs') AS for_night,
           max(payload ->> 'planned_trials') AS for_harness,
           max(payload ->> 'shard_trials') AS for_shard,
           sum(EXISTS (SELECT 1 FROM event WHERE +type = 14
                       AND id BETWEEN run << 32 AND (run << 32) + 0xffffffff)) AS here
    FROM cohort
    CROSS JOIN summary ON summary.cohort = cohort.id AND NOT superseded
    CROSS JOIN event ON event.id = (SELECT min(id) FROM event WHERE id >= run << 32)
    WHERE setup ->> 'shards' IS NOT NULL OR batch = :required
    GROUP BY batch, suite, harness, shard
), harnesses AS (
    SELECT batch, suite, max(shards) AS shards, max(for_night) AS for_night,
           max(for_harness) AS for_harness, sum(here) AS here
    FROM shares GROUP BY batch, suite, harness
), nights AS (
    SELECT batch, suite, max(shards) AS shards, count(*) AS harnesses, sum(here) AS here,
           max(max(for_night), total(for_harness)) AS planned
    FROM harnesses GROUP BY batch, suite
), numbers (number) AS (
    SELECT 1 UNION ALL
    SELECT number + 1 FROM numbers WHERE number < min((SELECT max(shards) FROM nights), 100000)
), shard_states AS (
    SELECT nights.batch, nights.suite, number, count(shard) = 0 AS absent,
           count(shard) < harnesses OR max(shares.here < for_shard) AS short
    FROM nights JOIN numbers ON number <= nights.shards
    LEFT JOIN shares ON shares.batch IS nights.batch AND shares.suite IS nights.suite
        AND shard = number
    WHERE nights.here < planned
    GROUP BY nights.batch, nights.suite, number
)
SELECT batch, suite, shards,
       (SELECT group_concat(number, ', ') FROM shard_states AS state
        WHERE state.batch IS nights.batch AND state.suite IS nights.suite AND absent),
       (SELECT group_concat(number, ', ') FROM shard_states AS state
        WHERE state.batch IS nights.batch AND state.suite IS nights.suite AND short AND NOT absent),
       planned, planned - here
FROM nights WHERE here < planned ORDER BY batch, suite;
