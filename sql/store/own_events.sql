-- What are the events of :run?
SELECT event.id, sequence, type, other_type, timestamp_ms, payload, body
FROM event LEFT JOIN text ON text.id = event.text
WHERE event.id BETWEEN :run << 32 AND (:run << 32) + 0xffffffff;
