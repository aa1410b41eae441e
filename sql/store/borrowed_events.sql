-- What evidence do verdicts add to :run?
SELECT event.id, borrowed_event.sequence, type, other_type, timestamp_ms, payload, body
FROM borrowed_event
JOIN event ON event.id = borrowed_event.event
LEFT JOIN text ON text.id = event.text
WHERE run = :run;
