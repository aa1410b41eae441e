-- Which batch do the runs from :origin go to?
SELECT id, batch FROM batch_origin WHERE origin = :origin ORDER BY id DESC LIMIT 1;
