-- Which tool outputs hold this text, in any letter case?
-- :text
-- :limit = 20
SELECT run_id, sequence, tool,
       substr(output, max(1, instr(lower(output), lower(:text)) - 10), 120) AS excerpt
FROM tool_calls
WHERE instr(lower(output), lower(:text))
LIMIT :limit;
