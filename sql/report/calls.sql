-- Which events of the run :run are the two halves of a call, and how did each call end?
SELECT call.id, call.id + result, failed, pattern_id, title
FROM call LEFT JOIN pattern ON pattern.id = call.pattern
WHERE call.id BETWEEN :run << 32 AND (:run << 32) + 0xffffffff;
