-- Adds the exported :labels that the store has none of its own for.
INSERT OR IGNORE INTO label (kind, target, class, second_class, family, ignored, note, decided_ms)
SELECT value ->> 'kind', value ->> 'target', value ->> 'class', value ->> 'second_class',
       value ->> 'family', coalesce(value ->> 'ignored', 0), value ->> 'note', value ->> 'decided_ms'
FROM json_each(:labels) WHERE type = 'object';
