-- How many trials were planned for the harness of :run in its night?
SELECT payload ->> 'planned_trials' FROM event WHERE id >= :run << 32 ORDER BY id LIMIT 1;
