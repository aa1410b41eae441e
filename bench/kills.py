"""Kill writing commands at random moments, run them again, and compare with an unbroken run."""

import argparse
import hashlib
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

MAKE_NIGHT = Path(__file__).resolve().parent.parent / "examples" / "make_night.py"
VIEWS = ("runs", "trace_event", "tool_calls", "patterns", "pattern_runs")
NEW_RULE = "redaction:\n  rules:\n    - {id: internal, pattern: 'shipping'}\n"
AGENT = '#!/bin/sh\ncat >/dev/null\necho \'{"event_type":"message","payload":{}}\'\ntouch made\n'


@dataclass(frozen=True)
class Job:
    words: tuple[str, ...]
    start: str  # the store that it starts from, or none
    again: tuple[str, ...] = ()  # what it takes to go on
    queries: tuple[str, ...] = tuple(f"SELECT * FROM {view}" for view in VIEWS)


JOBS = {
    "ingest": Job(("ingest", "1.jsonl", "2.jsonl"), ""),
    "merge": Job(("merge", "both.db"), "first.db"),
    "reindex": Job(("reindex", "--config", "rules.yaml"), "both.db"),
    "prune": Job(("prune", "--before", "2027-01-02", "--yes"), "both.db"),
    "run": Job(
        (
            "run",
            "suite",
            "--harness",
            "agent/harness.yaml",
            "--trials",
            "4",
            "--batch",
            "b",
            "--sandbox",
            "none",
        ),
        "first.db",
        ("--resume",),
        ("SELECT batch, case_id, harness, trial, outcome FROM runs",),
    ),
}


def prepare(program: str, folder: Path, cases: int) -> None:
    for night in ("1", "2"):
        subprocess.run(
            [
                sys.executable,
                MAKE_NIGHT,
                folder / f"{night}.jsonl",
                "--night",
                night,
                "--cases",
                str(cases),
            ],
            check=True,
        )
    for store, nights in (("first.db", ["1.jsonl"]), ("both.db", ["1.jsonl", "2.jsonl"])):
        subprocess.run(
            [program, "--db", store, "ingest", *nights],
            cwd=folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )
    files = {
        "rules.yaml": NEW_RULE,
        "agent/agent.sh": AGENT,
        "agent/harness.yaml": "name: h\nagent: command\ncommand: [sh, ./agent.sh]\n",
    }
    for number, wanted in enumerate(("made", "missing", "made")):
        files[f"suite/cases/{number}.json"] = json.dumps(
            {
                "id": f"K{number}",
                "task": "Make it.",
                "requiredChecks": [{"type": "command", "argv": ["test", "-e", wanted]}],
            }
        )
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def is_sound(store: Path) -> bool:
    with closing(sqlite3.connect(store)) as db:
        return db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def content(store: Path, job: Job) -> list[int]:
    """Return a digest of each query's rows, in whatever order they come."""
    with closing(sqlite3.connect(store)) as db:
        return [
            sum(int(hashlib.md5(repr(row).encode()).hexdigest(), 16) for row in db.execute(query))
            for query in job.queries
        ]


def try_kills(
    program: str, folder: Path, name: str, kills: int, seed: int
) -> tuple[int, list[str]]:
    """Return how many kills hit the running command, and what went wrong."""
    job, store, rng = JOBS[name], folder / "work.db", random.Random(seed)
    command = [program, "--db", str(store), *job.words]

    def start() -> "subprocess.Popen[bytes]":
        for old in folder.glob("work.db*"):
            old.unlink()
        if job.start:
            shutil.copy(folder / job.start, store)
        return subprocess.Popen(
            command,
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"TMPDIR": str(folder), "PATH": "/usr/bin:/bin"},
        )

    unbroken = start()
    began = time.monotonic()
    if unbroken.wait() != 0:
        return 0, [f"{name} fails even unbroken"]
    seconds, wanted = time.monotonic() - began, content(store, job)
    hits, faults = 0, []
    for _ in range(kills):
        child, moment = start(), rng.uniform(0, seconds)
        time.sleep(moment)
        child.kill()
        hits += child.wait() < 0
        if store.exists() and not is_sound(store):
            faults.append(f"{name} killed at {moment:.3f} s: the store is damaged")
        again = subprocess.run([*command, *job.again], cwd=folder, capture_output=True, text=True)
        if again.returncode != 0 or content(store, job) != wanted:
            faults.append(f"{name} killed at {moment:.3f} s: another result. {again.stderr}")
    return hits, faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("jobs", nargs="*", default=list(JOBS), help=f"of {', '.join(JOBS)}")
    parser.add_argument("--kills", type=int, default=40, help="for each command")
    parser.add_argument("--cases", type=int, default=120, help="in each of two nights")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    program, sound = str(args.program.resolve()), True
    with tempfile.TemporaryDirectory() as scratch:
        prepare(program, Path(scratch), args.cases)
        for name in args.jobs:
            hits, faults = try_kills(program, Path(scratch), name, args.kills, args.seed)
            print(
                f"{name}: {args.kills} kills, {hits} while it ran, {len(faults)} faults",
                *faults,
                sep="\n  ",
                flush=True,
            )
            sound &= not faults
    return 0 if sound else 1


if __name__ == "__main__":
    sys.exit(main())
