-- Gives the verdict :run, whose trajectory is missing, the labels of the :batch that the rest of its
-- report judges. It stays :together with that however it is relabelled. Without a :batch it takes
-- them away.
UPDATE run
SET defaults = json_patch(json_remove(defaults, '$.adopted'), json_object('adopted', json(
    CASE WHEN :batch IS NOT NULL
         THEN json_object('batch', :batch, 'suite', coalesce(:suite, ''),
                          'harness', coalesce(:harness, ''), 'model', coalesce(:model, ''),
                          'together', :together)
    END)))
WHERE id = :run;
