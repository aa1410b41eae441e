-- What did policy deny, and how often?
-- :limit = 20
SELECT payload_json ->> 'tool' AS tool,
       coalesce(payload_json ->> 'rule', payload_json ->> 'reason') AS rule,
       count(*) AS denials, count(DISTINCT run_id) AS runs
FROM trace_event
WHERE event_type = 'policy_denied'
GROUP BY 1, 2
ORDER BY denials DESC, 1, 2
LIMIT :limit;
