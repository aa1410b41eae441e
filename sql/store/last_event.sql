-- What is the largest id of an event?
SELECT coalesce(max(id), 0) FROM event;
