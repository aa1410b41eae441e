#!/bin/sh
# A scripted stand-in that knows the answer to the starter case. An agent starts in the workspace
# and has the task on standard input. Lines of JSON are its events, and other lines its reply.
echo '{"event_type": "tool_requested", "payload": {"call_id": "1", "tool": "edit", "input": {"path": "greet.sh"}}}'
cat >greet.sh <<'SCRIPT'
#!/bin/sh
echo "Hello, ${1:-world}!"
SCRIPT
echo '{"event_type": "tool_completed", "payload": {"call_id": "1", "tool": "edit", "exit_code": 0}}'
echo "greet.sh now uses its argument."
