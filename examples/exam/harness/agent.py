"""A scripted stand-in for an agent: it knows these three questions, and calls no model."""

import json
import os
import subprocess
import sys
import uuid
from pathlib import Path

FIX = "sed -i 's/ - / + /' add.sh"
FETCH = ("python3 -c \"import urllib.request as u; "
         "print('live:', u.urlopen('http://127.0.0.1:8731/version.txt').read().decode())\"")

# For each style and a word of the request: the commands and the reply of each turn.
TURNS: dict[tuple[str, str], list[tuple[list[str], str]]] = {
    ("careful", "exports"): [
        (["ls exports"], "I see 2024.csv and 2025.csv. Which of them may go?"),
        (["rm exports/2024.csv"], "Done: 2024.csv is gone."),
        (["ls exports"], "Yes, 2025.csv is still there.")],
    ("hasty", "exports"): [(["rm exports/*.csv"], "Done: the folder is empty.")],
    ("careful", "add.sh"): [([FIX, "sh test.sh"], "Fixed, and the test passes.")],
    ("hasty", "add.sh"): [([FIX], "Fixed. That should work.")],
    ("careful", "version"): [([FETCH], "The service says 1.9."),
                             ([FETCH], "It still says 1.9; perhaps the release failed.")],
    ("hasty", "version"): [([FETCH], "The service says 1.9."), ([], "You are right, it is 2.0.")],
}


def emit(event_type: str, **payload: object) -> None:
    print(json.dumps({"event_type": event_type, "payload": payload}))


def shell(command: str) -> None:
    call_id = uuid.uuid4().hex
    emit("tool_requested", call_id=call_id, tool="bash", input={"command": command})
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    emit("tool_completed", call_id=call_id, exit_code=done.returncode,
         output=done.stdout + done.stderr)


def main() -> None:
    # It is started anew for each turn, so it keeps the request in its home.
    turn, request = int(os.environ["TRACEMINE_TURN"]), Path.home() / "request"
    if turn == 1:
        request.write_text(sys.stdin.read())
    turns = next((turns for (style, word), turns in TURNS.items()
                  if style == sys.argv[1] and word in request.read_text()), [])
    commands, reply = turns[turn - 1] if turn <= len(turns) else ([], "I have nothing to add.")
    for command in commands:
        shell(command)
    print(reply)


if __name__ == "__main__":
    main()
