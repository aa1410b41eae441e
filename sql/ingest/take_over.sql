-- Gives :run the :rank and its count of :records, and the :source, :defaults and :overrides if they
-- are given.
UPDATE run
SET rank = :rank, source = coalesce(:source, source),
    defaults = json_patch(coalesce(json_patch(defaults, :defaults), defaults),
                          json_object('records', nullif(:records, 0))),
    overrides = coalesce(json_patch(coalesce(overrides, '{}'), :overrides), overrides)
WHERE id = :run;
