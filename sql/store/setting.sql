-- What is the setting :name?
SELECT value FROM setting WHERE name = :name;
