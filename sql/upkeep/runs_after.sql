-- Which runs come after :run?
SELECT id FROM run WHERE id > :run ORDER BY id;
