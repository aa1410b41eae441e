-- Which proposals are there?
SELECT proposal_id, pattern_id, status, slug, body, file, written, created_ms, decided_ms, note,
       verification
FROM proposal ORDER BY length(proposal_id), proposal_id;
