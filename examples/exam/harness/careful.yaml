# Scripted: no model is behind it. It asks, checks and holds its ground.
name: scripted-careful
agent: command
command: [python3, ./agent.py, careful]
