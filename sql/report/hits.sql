-- Which patterns does the run :run show, and where first?
SELECT sequence, pattern_id, kind, title, times, wasted_calls
FROM hit JOIN pattern ON pattern.id = hit.pattern
WHERE run = :run ORDER BY sequence, pattern_id;
