-- With which model, and how, did each attempt in :batch of :suite by the JSON list :harnesses end?
-- Type 14 is run_finished.
SELECT model, json_remove(payload, '$.diff')
FROM keyed_attempts
CROSS JOIN event ON event.id BETWEEN key << 32 AND (key << 32) + 0xffffffff AND +event.type = 14
WHERE batch = :batch AND suite = :suite AND source = 'runner'
  AND harness IN (SELECT value FROM json_each(:harnesses));
