-- Applies today's redaction to the record and the decisions, but for the events.
UPDATE run SET run_id = clean_id(run_id), defaults = clean(defaults),
               overrides = clean(overrides), pruned = clean(pruned);
UPDATE verdict SET run_name = clean(run_name), judges = clean_id(judges);
UPDATE batch_origin SET stem = clean(stem), batch = clean(batch);
UPDATE label SET target = clean_id(target), family = clean(family), note = clean(note);
UPDATE proposal SET slug = clean_id(slug), body = clean(body), file = clean(file),
                    note = clean(note), verification = clean(verification);
