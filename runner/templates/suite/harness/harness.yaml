# What is being tested. The agent may read this folder, and nothing else of the suite.
name: starter
agent: command # a scripted stand-in; a real agent is chosen as below
command: [sh, agent.sh]
files: # laid over each workspace
  - {from: guides/AGENTS.md, to: AGENTS.md}

# agent: claude-code   # or codex, or gemini; then leave `command` out
# model: sonnet
# env: [ANTHROPIC_API_KEY]
