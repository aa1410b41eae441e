-- If anything has come since the last join that could change it: what was the last run then?
SELECT seen FROM (SELECT coalesce((SELECT value FROM setting WHERE name = 'joined'), 0) AS seen)
WHERE EXISTS (SELECT 1 FROM verdict WHERE form IS NOT NULL)
  AND (EXISTS (SELECT 1 FROM pinned_verdict)
       OR EXISTS (SELECT 1 FROM setting WHERE name = 'changed_since_join')
       OR EXISTS (SELECT 1 FROM verdict WHERE run > seen AND form IS NOT NULL)
       OR EXISTS (SELECT 1 FROM summary WHERE run > seen AND awaits_verdict));
