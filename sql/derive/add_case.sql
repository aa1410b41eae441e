-- Adds a case.
INSERT OR FAIL INTO eval_case
VALUES (NULL, :hash, :suite, :case_id, :case_version, :category, :difficulty, :budget);
