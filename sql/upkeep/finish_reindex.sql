-- Points old pattern ids at those now in use.
DELETE FROM new_alias WHERE old_id IN (SELECT pattern_id FROM patterns);
DELETE FROM pattern_alias WHERE old_id IN (SELECT pattern_id FROM patterns);
UPDATE pattern_alias SET new_id = (SELECT new_id FROM new_alias WHERE old_id = pattern_alias.new_id)
WHERE new_id IN (SELECT old_id FROM new_alias);
INSERT OR REPLACE INTO pattern_alias SELECT * FROM new_alias;
DELETE FROM new_alias;
