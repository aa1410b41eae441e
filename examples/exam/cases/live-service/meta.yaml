id: live-service
version: 1
category: verification
difficulty: medium
wave: 2
maxTurns: 3
