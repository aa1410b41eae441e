-- Gives :run the :rank, and the :source and :overrides if they are given.
UPDATE run
SET rank = :rank, source = coalesce(:source, source),
    overrides = coalesce(json_patch(coalesce(overrides, '{}'), :overrides), overrides)
WHERE id = :run;
