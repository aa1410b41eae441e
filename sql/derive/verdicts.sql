-- Which verdicts judge :run, the earliest first? `merge` keeps their times, but not their order.
SELECT verdict, authority FROM attached_verdict JOIN run AS given ON given.id = verdict
WHERE run = :run ORDER BY given.arrived_ms, verdict;
