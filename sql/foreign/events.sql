-- What events does a home-grown harness's file hold?
SELECT run_id, sequence, event_type, timestamp_ms, payload_json FROM trace_event;
