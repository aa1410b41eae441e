"""Made-up result tables, home-grown SQLite traces and small files, for timing their readers."""

import csv
import itertools
import json
import random
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from samples_benchmarks import made_up_steps


def rows(megabytes: int) -> Iterator[dict[str, object]]:
    """Rows that carry the model's answer, as those of code benchmarks do."""
    rng, size = random.Random(1), 0
    for number in itertools.count():
        answer = "".join(step.output for step in made_up_steps(number % 500, 2))
        passed = rng.random() < 0.6
        yield {
            "task_id": f"task/{number % 500}",
            "trial": number // 500,
            "passed": passed,
            "cost": round(rng.random(), 4),
            "error": "" if passed else "AssertionError: wrong sum",
            "completion": f"# answer {number}\n{answer}",
        }
        size += len(answer) + 120
        if size > megabytes * 1_000_000:
            return


def write_json_lines(folder: Path, megabytes: int) -> None:
    with (folder / "results.jsonl").open("w") as out:
        out.writelines(json.dumps(row) + "\n" for row in rows(megabytes))


def write_csv(folder: Path, megabytes: int) -> None:
    with (folder / "results.csv").open("w", newline="") as out:
        table = csv.DictWriter(out, list(next(rows(1))))
        table.writeheader()
        table.writerows(rows(megabytes))


def run_payloads(number: int, steps: int) -> Iterator[tuple[str, dict[str, object]]]:
    yield "run_started", {"case_id": f"E{number % 300}", "harness_version": "1.0"}
    for step in made_up_steps(number, steps):
        yield "tool_requested", {"tool": "bash", "input": {"command": step.command}}
        yield "tool_completed", {"tool": "bash", "exit_code": step.exit_code, "output": step.output}
    yield "run_finished", {"outcome": "pass" if number % 3 else "fail"}


def write_sqlite(folder: Path, megabytes: int) -> None:
    path = folder / "trace.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA synchronous = OFF")
        db.execute(
            "CREATE TABLE trace_event (run_id, sequence, event_type, timestamp_ms, payload_json)"
        )
        for number in itertools.takewhile(
            lambda _: path.stat().st_size < megabytes * 1e6, itertools.count()
        ):
            db.execute("BEGIN")
            db.executemany(
                "INSERT INTO trace_event VALUES (?, ?, ?, ?, ?)",
                [
                    (f"r{number}", sequence, kind, sequence, json.dumps(payload))
                    for sequence, (kind, payload) in enumerate(run_payloads(number, 40))
                ],
            )
            db.execute("COMMIT")


def write_small_files(folder: Path, count: int) -> None:
    """Native events, a file for each run."""
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.jsonl").write_text(
            "".join(
                json.dumps(
                    {
                        "run_id": f"r{number}",
                        "sequence": sequence,
                        "event_type": kind,
                        "payload": payload,
                    }
                )
                + "\n"
                for sequence, (kind, payload) in enumerate(run_payloads(number, 3))
            )
        )


FORMATS: dict[str, Callable[[Path, int], None]] = {
    "table, JSON Lines": write_json_lines,
    "table, CSV": write_csv,
    "sqlite": write_sqlite,
}
