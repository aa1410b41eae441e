-- What does the store hold of :run beside its events, and is it a verdict on another?
SELECT source, arrived_ms, defaults, overrides,
       EXISTS (SELECT 1 FROM attached_verdict WHERE verdict = :run), pruned
FROM run WHERE id = :run;
