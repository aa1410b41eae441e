-- Does the store have a run?
SELECT EXISTS (SELECT 1 FROM summary);
