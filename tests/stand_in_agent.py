#!/usr/bin/python3
"""Stands in for Claude Code, Codex or Gemini CLI, by the name that it is installed under.

Each line of the message is a model call that runs it in a shell, and a last call says "done".
The line `outage` is a model that answers 429, and `rejected` one that answers 400.
"""

import json
import subprocess
import sys
from pathlib import Path


def say(kind, **fields):
    print(json.dumps({"type": kind, **fields}), flush=True)


class Claude:
    def __init__(self):
        say("system", subtype="init", session_id="s", model="stand-in")
        self.limit = int(sys.argv[sys.argv.index("--max-turns") + 1])

    def message(self, role, **block):
        say(role, session_id="s", parent_tool_use_id=None,
            message={"role": role, "content": [block]})

    def call(self, number, command, run):
        if number > self.limit:
            say("result", subtype="error_max_turns", is_error=True, session_id="s")
            sys.exit(1)
        self.message("assistant", type="tool_use", id=f"c{number}", name="Bash",
                     input={"command": command})
        status = run()
        self.message("user", type="tool_result", tool_use_id=f"c{number}", is_error=bool(status),
                     content=f"Exit code {status}" if status else "")

    def fail(self, error):
        say("result", subtype="success", is_error=True, result=error, session_id="s")

    def finish(self):
        self.message("assistant", type="text", text="done")
        say("result", subtype="success", session_id="s", total_cost_usd=0.25,
            usage={"input_tokens": 100, "output_tokens": 10})


class Codex:
    def __init__(self):
        say("thread.started", thread_id="s")

    def call(self, number, command, run):
        item = {"id": f"c{number}", "type": "command_execution", "command": command}
        say("item.started", item=item)
        status = run()
        say("item.completed", item=item | {"exit_code": status, "aggregated_output": "",
                                           "status": "failed" if status else "completed"})

    def fail(self, error):
        say("turn.failed", error={"message": error})

    def finish(self):
        say("item.completed", item={"id": "m", "type": "agent_message", "text": "done"})
        say("turn.completed", usage={"input_tokens": 100, "output_tokens": 10})


class Gemini:
    """As with the real one, only its saved log shows that a command failed."""

    def __init__(self):
        say("init", session_id="s", model="stand-in")
        home = Path.home() / ".gemini"
        self.limit = json.loads((home / "settings.json").read_text())["model"]["maxSessionTurns"]
        (home / "tmp/project/chats").mkdir(parents=True)
        self.log = (home / "tmp/project/chats/session-1.jsonl").open("w")
        self.save(sessionId="s", projectHash="p", startTime="2027-01-01T00:00:00Z")

    def save(self, **record):
        print(json.dumps(record), file=self.log, flush=True)

    def call(self, number, command, run):
        if number > self.limit:
            say("result", status="error", error={"type": "FatalTurnLimitedError",
                                                 "message": "Reached max session turns"})
            sys.exit(53)
        name, call_id = "run_shell_command", f"c{number}"
        say("tool_use", tool_name=name, tool_id=call_id, parameters={"command": command})
        answer = {"functionResponse": {"response": {"output": f"Output: \nExit Code: {run()}"}}}
        say("tool_result", tool_id=call_id, status="success")
        self.save(id=call_id, type="gemini", content="", toolCalls=[
            {"id": call_id, "name": name, "args": {"command": command}, "result": [answer],
             "status": "success"}])

    def fail(self, error):
        say("result", status="error", error={"type": "Error", "message": error})

    def finish(self):
        say("message", role="assistant", content="done")
        say("result", status="success", stats={"input_tokens": 100, "output_tokens": 10})
        self.save(id="m", type="gemini", content="done", tokens={"input": 100, "output": 10})


def main():
    if "--version" in sys.argv:
        return print("stand-in 1.2.3")
    agent = {"claude": Claude, "codex": Codex, "gemini": Gemini}[Path(sys.argv[0]).name]()
    for number, line in enumerate(sys.stdin.read().splitlines(), 1):
        if line in ("outage", "rejected"):
            agent.fail("API Error: 429 slow down" if line == "outage" else "API Error: 400 bad")
            sys.exit(1)
        agent.call(number, line, lambda: subprocess.run(line, shell=True).returncode)
    agent.finish()


if __name__ == "__main__":
    main()
