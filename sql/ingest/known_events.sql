-- Which events does :run have?
SELECT id, sequence, digest FROM event WHERE id BETWEEN :run << 32 AND (:run << 32) + 0xffffffff ORDER BY id;
