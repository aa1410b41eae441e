-- How many summaries are there?
SELECT count(*) FROM summary;
