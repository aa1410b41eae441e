-- Lays :labels over those of the chosen runs.
UPDATE run SET overrides = nullif(json_patch(coalesce(overrides, '{}'), :labels), '{}')
WHERE id IN chosen;
