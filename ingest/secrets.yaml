rules:
  - {id: aws, pattern: "AKIA[A-Z0-9]{16}"}
