-- Removes the event :id, and says which text it had.
DELETE FROM event WHERE id = :id RETURNING text;
