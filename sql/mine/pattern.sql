-- What do the rules say of the pattern :id?
SELECT kind, title, family, class, rule, subject FROM pattern WHERE id = :id;
