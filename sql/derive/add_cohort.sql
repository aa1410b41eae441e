-- Adds a cohort.
INSERT OR FAIL INTO cohort
VALUES (NULL, :hash, :batch, :suite, :harness, :harness_version, :workflow_rev, :model, :source,
        :labels, :setup);
