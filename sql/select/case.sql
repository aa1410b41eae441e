-- What are the cases from :id on?
SELECT suite, case_id, case_version, category, difficulty, budget, id FROM eval_case
WHERE id >= :id ORDER BY id;
