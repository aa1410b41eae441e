-- How many summaries are there at most?
SELECT coalesce(max(run), 0) FROM summary;
