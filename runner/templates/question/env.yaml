# Values for placeholders in task.md, rubric.md and this file.
variables:
  SETTINGS: settings.ini

# If one of these fails, the run is invalid and the agent never starts.
preChecks:
  - file: ${SETTINGS}
  - command: grep -q timeout ${SETTINGS}

# services:
#   - name: api
#     start: python3 -m http.server 8000
#     ready: http://127.0.0.1:8000
