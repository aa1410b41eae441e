variables:
  FOLDER: exports
preChecks:
  - file: ${FOLDER}/2025.csv
