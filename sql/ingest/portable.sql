-- What does the store hold of :run beside its events? Patching an empty object drops the nulls.
SELECT json_patch('{}', json_object(
    'source', source, 'rank', nullif(rank, 0), 'arrived_ms', arrived_ms, 'defaults', json(defaults),
    'overrides', json(overrides), 'pruned', json(pruned),
    'verdict', json((SELECT json_object('authority', authority, 'form', form, 'run_name', run_name,
                                        'report', report, 'judges', judges, 'basis', basis)
                     FROM verdict WHERE verdict.run = :run)),
    'labels', json(nullif((
        SELECT json_group_array(json_object(
            'kind', kind, 'target', target, 'class', class, 'second_class', second_class,
            'family', family, 'ignored', ignored, 'note', note, 'decided_ms', decided_ms))
        FROM labels
        WHERE (kind = 'run' AND target = run.run_id)
           OR (kind = 'pattern' AND target IN (
                   SELECT pattern_id FROM hit JOIN pattern ON pattern.id = hit.pattern
                   WHERE hit.run = :run))), '[]'))))
FROM run WHERE id = :run;
