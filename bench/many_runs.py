#!/usr/bin/env python3
"""Grow one store to three million tiny runs, and print how commands fare as a Markdown table."""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NIGHTS = (10, 100, 1000)
CASES, HARNESSES, TRIALS = 300, ("old", "new"), 5
DAY_MS = 86_400_000
MODULES = ("yaml", "numpy", "redis", "requests", "boto3", "lxml")
COMMANDS = (
    "stats", "stats --by batch", "mine", "runs", "runs --limit 0 --format csv",
    "sql --format csv 'SELECT * FROM runs'", "export", "mine --review",
    "gate old new --pool --policy policy.yaml", "compare old new --pool", "propose",
    "report --pool",
)


def run_lines(draw: random.Random, night: int, case: int, harness: str,
              trial: int) -> Iterator[str]:
    """A run has one or two calls. Half of them fail, and the first module costs passes."""
    labels = {"case_id": f"E{case}", "harness": harness, "trial": trial, "batch": f"night-{night}"}
    events: list[tuple[str, object]] = [("run_started", labels)]
    chance = case / CASES
    for module in draw.sample(MODULES, draw.randint(1, 2)):
        fails = draw.random() < 0.5
        chance -= 0.3 * (fails and module == MODULES[0])
        output = f"ModuleNotFoundError: No module named '{module}'" if fails else "ok"
        events += [("tool_requested", {"tool": "bash", "input": {"command": f"./{module}.py"}}),
                   ("tool_completed", {"exit_code": int(fails), "output": output})]
    outcome = "pass" if draw.random() < chance else "fail"
    events.append(("run_finished", {"outcome": outcome, "cost_usd": round(draw.random(), 4)}))
    time_ms = (20_000 + night) * DAY_MS + case * 9000
    for sequence, (event_type, payload) in enumerate(events):
        time_ms += draw.randrange(100_000)
        yield json.dumps({"run_id": f"{night}-{case}-{harness}-{trial}", "sequence": sequence,
                          "event_type": event_type, "timestamp_ms": time_ms, "payload": payload})


def add_night(night: int) -> None:
    draw = random.Random(night)
    lines = [line for case in range(CASES) for harness in HARNESSES for trial in range(TRIALS)
             for line in run_lines(draw, night, case, harness, trial)]
    subprocess.run(["tracemine", "ingest", "-"], input="\n".join(lines) + "\n", text=True,
                   stdout=subprocess.DEVNULL, check=True)


def measure(command: str) -> tuple[float, float]:
    """CPU seconds and peak MB. A gate's "no" and "cannot tell" are results."""
    done = subprocess.run(f"env time --quiet -o usage -f '%U %S %M' tracemine {command}",
                          shell=True, stdout=subprocess.DEVNULL, check=False)
    if done.returncode not in (0, 1, 3):
        done.check_returncode()
    user, system, peak_kb = map(float, Path("usage").read_text().split())
    return user + system, peak_kb / 1024


def cell(command: str) -> str:
    seconds, megabytes = zip(*(measure(command) for _ in range(3)))
    return f"{statistics.median(seconds):.2f} s, {statistics.median(megabytes):,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder with room for 3 GB")
    folder = parser.parse_args().folder
    if not shutil.which("time"):
        parser.error("this needs GNU time")
    folder.mkdir(parents=True)
    os.chdir(folder)
    os.environ.update(PATH=f"{ROOT / 'build'}:{os.environ['PATH']}", TRACEMINE_DB="store.db")
    Path("policy.yaml").write_text("releaseGate: {quality: {overallSuccessDeltaMin: -0.05}}\n")
    rows = {command: [f"`{command}`"] for command in COMMANDS}
    for first, end in zip((0, *NIGHTS), NIGHTS):
        for night in range(first, end):
            add_night(night)
        for command, row in rows.items():
            row.append(cell(command))
    sizes = [f"{nights * CASES * len(HARNESSES) * TRIALS:,} runs" for nights in NIGHTS]
    for row in [["Command", *sizes], ["---", *["--:"] * len(sizes)], *rows.values()]:
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
