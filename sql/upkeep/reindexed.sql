-- How many runs and patterns are there, and how many old ids lead to a pattern?
SELECT (SELECT count(*) FROM summary WHERE NOT superseded), (SELECT count(*) FROM patterns),
       (SELECT count(*) FROM pattern_alias);
