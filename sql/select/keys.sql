-- Which runs are selected? With :all_attempts, also those that were tried again.
SELECT key FROM keyed_attempts AS runs WHERE (:all_attempts OR NOT superseded) AND SELECTED
ORDER BY +key;
