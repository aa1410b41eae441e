-- What is the class of each failed or invalid run from :first to :last?
SELECT run, coalesce(person_class.class, summary.class)
FROM summary LEFT JOIN person_class USING (run)
WHERE run BETWEEN :first AND :last AND summary.class IS NOT NULL ORDER BY run;
