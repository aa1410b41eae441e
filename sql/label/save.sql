-- Labels :target. What is not given stays, also from a label that it had under an earlier id.
INSERT OR REPLACE INTO label
SELECT :kind, :target, coalesce(:class, class), iif(:class IS NULL, second_class, :second_class),
       coalesce(:family, family), coalesce(:ignored, ignored, 0), coalesce(:note, note),
       max(:now_ms, coalesce(decided_ms + 1, 0))
FROM (SELECT max(decided_ms) AS decided_ms, class, second_class, family, ignored, note
      FROM labels WHERE kind = :kind AND target = :target);
