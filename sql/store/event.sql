-- What does the event :id hold?
SELECT type, timestamp_ms, other_type, payload, body
FROM event LEFT JOIN text ON text.id = event.text WHERE event.id = :id;
