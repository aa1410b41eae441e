-- Which verdicts judge :run, in the order of their arrival?
SELECT verdict, authority FROM attached_verdict WHERE run = :run ORDER BY verdict;
