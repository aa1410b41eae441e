-- Moves :run to :batch, unless its events or a person name another.
UPDATE run SET defaults = json_set(defaults, '$.batch', :batch) WHERE id = :run;
