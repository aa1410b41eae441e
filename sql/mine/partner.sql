-- Which trial of its case is the run :run best held against? One that passed, or if it passed
-- itself one that failed; with tool calls, and as like it as can be.
SELECT other.run
FROM summary AS own
JOIN eval_case AS own_case ON own_case.id = own.eval_case
JOIN cohort AS own_cohort ON own_cohort.id = own.cohort
JOIN summary AS other
    ON other.eval_case IN (SELECT id FROM eval_case
                           WHERE case_id = own_case.case_id AND suite IS own_case.suite)
   AND other.outcome = (own.outcome = 0) AND NOT other.superseded
JOIN cohort ON cohort.id = other.cohort
WHERE own.run = :run
ORDER BY coalesce(other.tool_calls, 0) = 0, other.eval_case != own.eval_case,
         cohort.harness IS NOT own_cohort.harness, cohort.model IS NOT own_cohort.model,
         cohort.batch IS NOT own_cohort.batch, abs(other.date_ms - own.date_ms), other.trial,
         other.run
LIMIT 1;
