id: "@NAME@"
version: 1
category: clarification
difficulty: easy
wave: 1        # `tracemine run --wave 1` selects by it
maxTurns: 6    # the agent answers at most this often
