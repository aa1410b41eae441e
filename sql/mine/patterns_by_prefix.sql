-- Which patterns have, or once had, an id that starts with :prefix? The first few are enough.
SELECT new_id FROM pattern_alias WHERE old_id >= :prefix AND old_id < :prefix || '~'
UNION
SELECT pattern_id FROM pattern
WHERE pattern_id >= :prefix AND pattern_id < :prefix || '~'
  AND pattern_id NOT IN (SELECT old_id FROM pattern_alias)
LIMIT 4;
