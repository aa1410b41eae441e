rules:
  - {id: traceback, pattern: "^Traceback "}
