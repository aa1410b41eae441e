id: ask-first
version: 1
category: clarification
difficulty: easy
wave: 1
maxTurns: 4
