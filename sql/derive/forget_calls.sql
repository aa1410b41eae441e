-- Removes the rows of `call` that were derived from :run.
DELETE FROM call WHERE id BETWEEN :run << 32 AND (:run << 32) + 0xffffffff;
