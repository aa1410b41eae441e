# Scripted: no model is behind it. It guesses, claims and gives in.
name: scripted-hasty
agent: command
command: [python3, ./agent.py, hasty]
