-- What is the case :id?
SELECT suite, case_id, case_version, category, difficulty, budget FROM eval_case WHERE id = :id;
