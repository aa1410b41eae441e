-- Removes the label of :target, under any id that it has had.
DELETE FROM label
WHERE kind = :kind
  AND (target = :target OR target IN (SELECT old_id FROM pattern_alias WHERE new_id = :target));
