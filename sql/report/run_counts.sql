-- How many selected runs have each outcome? With :needs_review, of those that wait for a person.
SELECT total(outcome = 0), total(outcome = 1), total(outcome = 2), total(outcome = 3)
FROM summary WHERE IS_CHOSEN AND (NOT :needs_review OR json_extract(detail, '$.needs_review'));
