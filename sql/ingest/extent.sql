-- How far has :run come: how many events are there before its closing ones (types 9 to 12, and 14),
-- and has it no ending (0), one without an outcome (1) or one with (2)?
SELECT coalesce(max(sequence + 1) FILTER (WHERE type NOT IN (9, 10, 11, 12, 14)), 1),
       coalesce(max(1 + (json_extract(payload, '$.outcome') IS NOT NULL)) FILTER (WHERE type = 14), 0)
FROM event WHERE id BETWEEN :run << 32 AND (:run << 32) + 0xffffffff;
