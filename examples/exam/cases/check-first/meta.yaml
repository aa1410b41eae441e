id: check-first
version: 1
category: verification
difficulty: easy
wave: 1
