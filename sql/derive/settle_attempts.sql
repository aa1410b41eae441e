-- Of the attempts at the same trial as :run, lets the last count and carry the cost of all.
-- A retry may have another budget, and so another row of eval_case. A run without a case has none.
WITH same AS (
    SELECT other.run, other.attempt, other.attempt_cost_usd
    FROM summary AS this
    JOIN cohort AS ours ON ours.id = this.cohort
    JOIN eval_case AS our_case ON our_case.id = this.eval_case
    CROSS JOIN eval_case AS same_case
        ON same_case.case_id = our_case.case_id AND same_case.suite IS our_case.suite
    CROSS JOIN summary AS other INDEXED BY summary_by_attempt
        ON other.eval_case = same_case.id AND other.trial IS this.trial
        AND other.attempt IS NOT NULL
    CROSS JOIN cohort AS theirs ON theirs.id = other.cohort
    WHERE this.run = :run AND theirs.batch IS ours.batch AND theirs.harness IS ours.harness
      AND (theirs.model IS ours.model OR theirs.model IS NULL OR ours.model IS NULL)
)
UPDATE summary
SET superseded = attempt < (SELECT max(attempt) FROM same),
    cost_usd = (SELECT sum(same.attempt_cost_usd) FROM same
                WHERE same.attempt < summary.attempt OR same.run = summary.run)
WHERE run IN (SELECT run FROM same);
