-- Which proposals have been filed, and what became of them?
SELECT proposal_id, failure_pattern, status, pattern_id, decided_ms, note
FROM proposals ORDER BY created_ms DESC, proposal_id;
