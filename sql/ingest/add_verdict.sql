-- Makes :run a verdict.
INSERT OR FAIL INTO verdict (run, authority, form, run_name, report, judges, basis)
VALUES (:run, :authority, :form, :run_name, :report, :judges, :basis);
