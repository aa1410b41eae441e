-- Sets :name to :value.
INSERT OR REPLACE INTO setting VALUES (:name, :value);
