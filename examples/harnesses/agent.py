"""A SCRIPTED agent: no model is involved. It plays the edits in edits.json and really runs tests.

Its first edit of a module is a little wrong. It makes the second only after seeing a test fail, so
all depends on whether it knows how to test. Unless the task or AGENTS.md says, it guesses.
"""

import itertools
import json
import re
import subprocess
import sys
from pathlib import Path

CALL_IDS = itertools.count(1)


def emit(event_type, **payload):
    print(json.dumps({"event_type": event_type, "payload": payload}), flush=True)


def request(tool, **arguments):
    call_id = f"c{next(CALL_IDS)}"
    emit("tool_requested", call_id=call_id, tool=tool, input=arguments)
    return {"call_id": call_id, "tool": tool}


def edit(path, old, new):
    call = request("edit", path=path, old=old, new=new)
    Path(path).write_text(Path(path).read_text().replace(old, new))
    emit("tool_completed", **call, exit_code=0)


def shell(command):
    call = request("bash", command=command)
    done = subprocess.run(command.split(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True)
    emit("tool_completed", **call, exit_code=done.returncode, output=done.stdout)
    return done


def main():
    task = sys.stdin.read()
    module = re.search(r"module (\w+)", task)[1]
    told = re.search(r"`make (\w+) MODULE=", task + Path("AGENTS.md").read_text())
    for step in json.loads(Path(__file__).with_name("edits.json").read_text())[module]:
        edit(**step)
        tested = shell(f"make {told[1] if told else 'check'} MODULE={module}")
        if tested.returncode == 0 or "No rule to make target" in tested.stdout:
            break
    print(f"I have changed {module}.")


main()
