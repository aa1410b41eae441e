-- Gives :run the :rank, and the :source, :defaults and :overrides if they are given.
UPDATE run
SET rank = :rank, source = coalesce(:source, source),
    defaults = coalesce(json_patch(defaults, :defaults), defaults),
    overrides = coalesce(json_patch(coalesce(overrides, '{}'), :overrides), overrides)
WHERE id = :run;
