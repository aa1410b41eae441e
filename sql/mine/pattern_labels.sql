-- What have people decided about patterns?
SELECT pattern_id, class, family, ignored FROM pattern_label;
