"""What the command tests share: a scratch folder, the real program, and native events."""

import json
import os
import random
import sqlite3
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
START_MS = 1_798_761_600_000  # 2027-01-01T00:00:00Z
MISSING = "Traceback (most recent call last):\nModuleNotFoundError: No module named 'redis'\n"


def program():
    return os.environ.get("TRACEMINE", str(ROOT / "build" / "tracemine"))


def call(command, output="", exit_code=0, tool="bash", **result):
    """Return the two steps of one tool call, for `run_events`."""
    arguments = command if isinstance(command, dict) else {"command": command}
    return [
        ("tool_requested", {"tool": tool, "input": arguments}),
        ("tool_completed", {"tool": tool, "exit_code": exit_code, "output": output, **result}),
    ]


def run_events(run_id, outcome="pass", steps=(), finished=None, start_ms=START_MS, **labels):
    """Return one run as native events. `steps` are (type, payload) pairs; calls get ids."""
    ending = {"outcome": outcome} if outcome else {}
    typed = [("run_started", labels), *steps, ("run_finished", ending | (finished or {}))]
    events, calls = [], 0
    for sequence, (event_type, payload) in enumerate(typed):
        calls += event_type == "tool_requested"
        if event_type in ("tool_requested", "tool_completed", "policy_denied"):
            payload = {"call_id": f"c{calls}", **payload}
        events.append(
            {
                "run_id": run_id,
                "sequence": sequence,
                "event_type": event_type,
                "timestamp_ms": start_ms + 1000 * sequence,
                "payload": payload,
            }
        )
    return events


def night(runs=6, seed=1, **labels):
    """Return a few runs of three cases, each with a long text and a failed call."""
    rng = random.Random(seed)
    events = []
    for number in range(runs):
        steps = [
            ("message", {"role": "assistant", "text": "word " * rng.randrange(1, 900)}),
            *call("python app.py", MISSING, 1),
            *call("cat notes", MISSING + "x" * 3000),
            *call(f"pytest -k case{number}", "3 passed"),
        ]
        events += run_events(
            f"run-{seed}-{number}",
            rng.choice(["pass", "fail"]),
            steps,
            case_id=f"E{number % 3}",
            harness="h",
            trial=number // 3,
            **labels,
        )
    return events


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


class CommandTest(unittest.TestCase):
    """Each test works in its own folder, `self.folder`, whose store is `self.db`."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="tracemine-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.db = self.folder / "traces.db"

    def environment(self, **more):
        kept = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("TRACEMINE_") and name not in ("COLUMNS", "NO_COLOR")
        }
        return kept | {"TRACEMINE_DB": str(self.db)} | more

    def tracemine(self, *words, status=0, stdin="", env=None):
        """Run the program and check its exit status. Bytes in give bytes out."""
        done = subprocess.run(
            [program(), *map(str, words)],
            input=stdin,
            capture_output=True,
            cwd=self.folder,
            env=self.environment(**(env or {})),
            timeout=300,
            encoding=None if isinstance(stdin, bytes) else "utf-8",
        )
        self.assertEqual(done.returncode, status, f"{words}\n{done.stdout}\n{done.stderr}"[-6000:])
        return done

    def tables(self, *words, **options):
        return json.loads(self.tracemine(*words, "--format", "json", **options).stdout)

    def sql(self, query, db=None):
        """Return rows as dicts, through Python's own SQLite: the views need nothing of ours."""
        connection = sqlite3.connect(db or self.db)
        try:
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(query)]
        finally:
            connection.close()

    def value(self, query, db=None):
        (row,) = self.sql(query, db)
        (value,) = row.values()
        return value

    def write(self, name, content):
        """Write text, bytes, or anything else as JSON, and return the path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def ingest(self, events, *options, **more):
        return self.tracemine("ingest", "-", *options, stdin=json_lines(events), **more)

    def views(self, db=None):
        """Return all that the stable views hold, in a form that two stores can be compared by."""

        def plain(row):
            if "payload_json" in row:
                row["payload_json"] = json.loads(row["payload_json"])
            if str(row.get("input")).startswith("{"):
                row["input"] = json.loads(row["input"])
            return json.dumps(row, sort_keys=True)

        names = ("runs", "trace_event", "tool_calls", "patterns", "pattern_runs")
        return {name: sorted(map(plain, self.sql(f"SELECT * FROM {name}", db))) for name in names}
