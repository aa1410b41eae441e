# SCRIPTED: no model is involved. It is scripted-1 with a guide that says how to run the tests.
name: scripted-2
agent: command
command: [python3, agent.py]
sources: [edits.json]
files:
  - {from: guides/testing.md, to: AGENTS.md}
