-- What did later verdicts on the runs from :first to :last check?
SELECT run, type, timestamp_ms, payload
FROM borrowed_event CROSS JOIN event ON event.id = borrowed_event.event
WHERE run BETWEEN :first AND :last AND type IN (9, 10, 11)
ORDER BY run, borrowed_event.sequence;
