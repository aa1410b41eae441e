-- What did the runs from :first to :last declare, load, deny and check? The types are run_started,
-- context_loaded, policy_denied and the three of verification.
SELECT id >> 32, type, timestamp_ms, payload
FROM event
WHERE id BETWEEN :first << 32 AND (:last << 32) + 0xffffffff AND type IN (1, 2, 6, 9, 10, 11)
ORDER BY id;
