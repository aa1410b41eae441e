-- Copies people's decisions from the attached store `other`, redacted by our rules. Doing it twice
-- adds nothing, and of two decisions on one thing the later stands.

CREATE TEMP TABLE IF NOT EXISTS merge_outcome (decisions INTEGER NOT NULL, words TEXT);
DELETE FROM merge_outcome;

-- Corrections by `relabel` have no date, so they fill in what ours leave open.
CREATE TEMP TABLE correction AS
SELECT ours.id AS run, coalesce(ours.overrides, '{}') AS ours, clean(theirs.overrides) AS theirs
FROM other.run AS theirs CROSS JOIN main.run AS ours ON ours.run_id = clean_id(theirs.run_id)
WHERE theirs.overrides IS NOT NULL AND ours.overrides IS NOT theirs.overrides;

INSERT INTO merge_outcome
SELECT 0, printf('runs that have another %s there keep this store''s: %d', mine.key, count(*))
FROM correction, json_tree(ours) AS mine
WHERE mine.atom != theirs ->> mine.fullkey GROUP BY mine.fullkey;

DELETE FROM correction WHERE json_patch(ours, json_patch(theirs, ours)) = json(ours);
INSERT OR REPLACE INTO main.stale_run SELECT run, 0 FROM correction;
UPDATE main.run SET overrides = json_patch(theirs, ours) FROM correction WHERE id = correction.run;
INSERT INTO merge_outcome VALUES (changes(), NULL);
DROP TABLE correction;

INSERT OR IGNORE INTO main.pattern_alias
SELECT old_id, new_id FROM other.pattern_alias
WHERE old_id NOT IN (SELECT pattern_id FROM main.pattern)
  AND old_id NOT IN (SELECT new_id FROM main.pattern_alias);

-- A label on a run that was left behind is left with it.
INSERT INTO main.label
SELECT kind, clean_id(target), class, second_class, clean(family), ignored, clean(note), decided_ms
FROM other.label WHERE kind = 'pattern' OR clean_id(target) IN (SELECT run_id FROM main.run)
ON CONFLICT (kind, target) DO UPDATE
SET (class, second_class, family, ignored, note, decided_ms) =
    (excluded.class, excluded.second_class, excluded.family, excluded.ignored, excluded.note,
     excluded.decided_ms)
WHERE excluded.decided_ms > label.decided_ms;
INSERT INTO merge_outcome VALUES (changes(), NULL);

-- Each store numbers its own proposals, so one is known by what it is about.
UPDATE main.proposal AS ours
SET (status, decided_ms, note, verification) =
    (theirs.status, theirs.decided_ms, clean(theirs.note), clean(theirs.verification))
FROM other.proposal AS theirs
WHERE clean_id(theirs.slug) = ours.slug AND theirs.decided_ms > coalesce(ours.decided_ms, 0);
INSERT INTO merge_outcome VALUES (changes(), NULL);

INSERT OR IGNORE INTO main.proposal
SELECT proposal_id, pattern_id, status, clean_id(slug), clean(body), clean(file), written,
       created_ms, decided_ms, clean(note), clean(verification)
FROM other.proposal WHERE clean_id(slug) NOT IN (SELECT slug FROM main.proposal);
INSERT INTO merge_outcome VALUES (changes(), NULL);

-- Those that are left have ids that are taken, and get the next free ones.
INSERT INTO main.proposal
SELECT new_id, pattern_id, status, clean_id(slug), json_set(clean(body), '$.proposalId', new_id),
       NULL, NULL, created_ms, decided_ms, clean(note), clean(verification)
FROM (SELECT *, printf('HP-%03d',
                       row_number() OVER (ORDER BY proposal_id)
                       + (SELECT coalesce(max(CAST(substr(proposal_id, 4) AS INTEGER)), 0)
                          FROM main.proposal WHERE proposal_id LIKE 'HP-%')) AS new_id
      FROM other.proposal WHERE clean_id(slug) NOT IN (SELECT slug FROM main.proposal));
INSERT INTO merge_outcome VALUES (changes(), NULL);

INSERT INTO merge_outcome
SELECT 0, printf('its %s is %s here', clean(theirs.proposal_id), ours.proposal_id)
FROM other.proposal AS theirs JOIN main.proposal AS ours ON ours.slug = clean_id(theirs.slug)
WHERE ours.proposal_id != theirs.proposal_id ORDER BY theirs.proposal_id;
