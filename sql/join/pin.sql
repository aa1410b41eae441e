-- A person says that the verdict :run judges a run of :batch.
INSERT OR REPLACE INTO pinned_verdict VALUES (:run, :batch);
