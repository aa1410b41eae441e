-- Adds a run.
INSERT OR FAIL INTO run (id, run_id, source, rank, arrived_ms, defaults, overrides, pruned)
VALUES (:id, :run_id, :source, :rank, :arrived_ms, :defaults, :overrides, :pruned);
