-- Removes the texts that no event has.
DELETE FROM text WHERE id NOT IN (SELECT text FROM event WHERE text IS NOT NULL);
