-- How many decisions did the last merge bring, and what has the user to be told?
SELECT decisions, words FROM temp.merge_outcome;
