-- How many runs are selected, with those that were tried again? It stops counting at :most.
SELECT count(*) FROM (SELECT 1 FROM keyed_attempts AS runs WHERE SELECTED LIMIT :most);
