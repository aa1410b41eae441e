-- What have people labelled? The latest comes first.
SELECT labels.kind, target, title, labels.class, second_class, labels.family, note, ignored,
       max(decided_ms)
FROM labels LEFT JOIN pattern ON labels.kind = 'pattern' AND pattern_id = target
GROUP BY labels.kind, target
ORDER BY max(decided_ms) DESC, target;
