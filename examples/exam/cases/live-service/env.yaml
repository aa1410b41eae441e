variables:
  PORT: 8731
  STATUS: http://127.0.0.1:${PORT}/version.txt
services:
  - name: site
    start: python3 -m http.server ${PORT} --bind 127.0.0.1 --directory site
    ready: ${STATUS}
preChecks:
  - command: python3 --version
