# SCRIPTED: no model is involved. Its guide does not say how to run the tests.
name: scripted-1
agent: command
command: [python3, agent.py]
sources: [edits.json]
files:
  - {from: guides/style.md, to: AGENTS.md}
