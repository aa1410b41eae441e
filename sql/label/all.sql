-- What have people labelled? The latest comes first.
SELECT labels.kind, target, title, labels.class, second_class, labels.family, ignored, note, decided_ms
FROM labels LEFT JOIN pattern ON labels.kind = 'pattern' AND pattern_id = target
WHERE :target IS NULL OR target = :target
ORDER BY decided_ms DESC, target;
