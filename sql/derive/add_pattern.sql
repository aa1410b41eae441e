-- Adds the pattern :id, or brings its words up to the rules in force.
INSERT OR FAIL INTO pattern
VALUES (:id, :pattern_id, :kind, :title, :family, :class, :rule, :subject)
ON CONFLICT (id) DO UPDATE
SET title = :title, family = :family, class = :class, rule = :rule, subject = :subject
WHERE (title, family, class, rule, subject) IS NOT (:title, :family, :class, :rule, :subject);
