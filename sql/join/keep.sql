-- The chosen runs keep the verdicts that they have by their cases alone, if :labels change what
-- those were matched by.
UPDATE verdict SET basis = 'user'
WHERE basis = 'case' AND run IN (SELECT verdict FROM attached_verdict WHERE run IN chosen)
  AND EXISTS (SELECT 1 FROM json_each(:labels)
              WHERE key IN ('batch', 'suite', 'case_id', 'harness', 'model'));
