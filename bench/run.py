"""Time every command and every reader through the command line, and print Markdown tables.

Each figure is the median wall time of the whole process. All inputs are made here.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from multiprocessing import Process
from pathlib import Path

import samples_agents
import samples_benchmarks
import samples_tables

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build" / "tracemine"
SIDES = ("0.3.0", "0.4.0")
POLICY = "releaseGate:\n  quality: {overallSuccessDeltaMin: -0.05}\n"
READERS = samples_benchmarks.FORMATS | samples_agents.FORMATS | samples_tables.FORMATS
Word = str | Path


class Bench:
    def __init__(self, folder: Path, rounds: int) -> None:
        self.folder, self.rounds = folder, rounds
        self.store = folder / "store.db"
        self.peak_mb = 0.0
        (folder / "policy.yaml").write_text(POLICY)

    def once(self, words: Sequence[Word]) -> float:
        errors = self.folder / "errors.txt"
        began = time.perf_counter()
        with errors.open("w") as stream:
            child = subprocess.Popen(
                [PROGRAM, "--db", self.store, *words],
                cwd=self.folder,
                stdout=subprocess.DEVNULL,
                stderr=stream,
            )
        _, status, usage = os.wait4(child.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1, 3):
            sys.exit(f"failed: tracemine {' '.join(map(str, words))}\n{errors.read_text()}")
        self.peak_mb = max(self.peak_mb, usage.ru_maxrss / 1024)
        return time.perf_counter() - began

    def time(self, *words: Word, before: Callable[[], object] | None = None) -> float:
        self.peak_mb = 0
        times = []
        for _ in range(self.rounds):
            if before:
                before()
            times.append(self.once(words))
        return statistics.median(times)

    def empty(self) -> None:
        self.store.unlink(missing_ok=True)

    def ask(self, query: str) -> str:
        answer = subprocess.run(
            [PROGRAM, "--db", self.store, "sql", query, "--format", "json"],
            check=True,
            stdout=subprocess.PIPE,
        ).stdout
        return str(next(iter(json.loads(answer)[0].values())))

    def night(self, number: int, cases: int, steps: int) -> Path:
        path = self.folder / f"night-{cases}" / f"{number}.jsonl"
        if not path.exists():
            subprocess.run(
                [
                    sys.executable,
                    ROOT / "examples" / "make_night.py",
                    path,
                    "--night",
                    str(number),
                    "--cases",
                    str(cases),
                    "--steps",
                    str(steps),
                ],
                check=True,
            )
        return path


def megabytes(*paths: Path) -> float:
    """Add up the files' sizes without listing them, which would count as the program's memory."""
    inside = (Path(at, name) for path in paths for at, _, names in os.walk(path) for name in names)
    return sum(file.stat().st_size for file in chain(paths, inside) if file.is_file()) / 1e6


def write_apart(write: Callable[[Path, int], object], folder: Path, size: int) -> None:
    """Write samples in a process of their own, as a child's peak memory starts at its parent's."""
    writer = Process(target=write, args=(folder, size))
    writer.start()
    writer.join()
    if writer.exitcode:
        sys.exit(f"failed: writing samples to {folder}")


def shown(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def time_commands(bench: Bench, paths: Sequence[Path], sides: Sequence[str]) -> dict[str, str]:
    """Return a column of the table, for a store of these paths."""
    column = {
        "input": f"{megabytes(*paths):,.0f} MB",
        "`ingest`": shown(bench.time("ingest", *paths, before=bench.empty)),
        "its peak memory": f"{bench.peak_mb:.0f} MB",
        "runs": f"{int(bench.ask('SELECT count(*) FROM runs')):,}",
        "store": f"{megabytes(bench.store):,.0f} MB",
    }
    run = bench.ask("SELECT run_id FROM runs WHERE outcome = 'fail' AND tool_calls")
    passed = bench.ask("SELECT run_id FROM runs WHERE outcome = 'pass' AND tool_calls")
    readings: dict[str, Sequence[Word]] = {
        "ingest, unchanged": ("ingest", *paths),
        "stats": ("stats",),
        "mine": ("mine",),
        "compare": ("compare", *sides),
        "gate": ("gate", *sides, "--policy", "policy.yaml"),
        "propose --batch latest": ("propose", "--batch", "latest"),
        "proposals": ("proposals",),
        "report --out": ("report", "--out", "report.html"),
        "runs": ("runs",),
        "show": ("show", run),
        "diff": ("diff", run, passed),
        "label": ("label", run, "tool_gap"),
        "sql, one run's events": ("sql", f"SELECT * FROM trace_event WHERE run_id = '{run}'"),
        "export --batch latest": ("export", "--batch", "latest"),
    }
    for name, words in readings.items():
        command, comma, rest = name.partition(",")
        column[f"`{command}`{comma}{rest}"] = shown(bench.time(*words))
    column["`relabel --batch latest`"] = shown(bench.once(("relabel", "--batch", "latest", "a=b")))
    column["`reindex`"] = shown(bench.once(("reindex",)))
    other = bench.store.rename(bench.folder / "other.db")
    column["`merge`"] = shown(bench.once(("merge", other)))
    column["`prune`"] = shown(bench.once(("prune", "--before", "2100-01-01", "--yes")))
    other.unlink()
    shutil.rmtree(bench.folder / "proposals", ignore_errors=True)
    return column


def commands(bench: Bench, args: argparse.Namespace) -> None:
    nights = [bench.night(number, 300, 30) for number in range(1, 11)]
    columns = {
        "Small": time_commands(bench, [bench.night(1, 5, 8)], SIDES),
        "One night": time_commands(bench, nights[:1], SIDES),
        "Ten nights": time_commands(bench, nights, SIDES),
    }
    if args.real:
        columns["Real runs"] = time_commands(bench, [args.real.resolve()], args.sides)
    print_table(
        ["", *columns],
        ([name, *(column[name] for column in columns.values())] for name in columns["Small"]),
    )


def readers(bench: Bench, args: argparse.Namespace) -> None:
    def row(name: str) -> list[str]:
        samples = bench.folder / "samples"
        shutil.rmtree(samples, ignore_errors=True)
        samples.mkdir()
        write_apart(READERS[name], samples, args.megabytes)
        seconds = bench.time("ingest", samples, before=bench.empty)
        return [
            name,
            f"{int(bench.ask('SELECT count(*) FROM runs')):,}",
            f"{max(megabytes(samples), args.megabytes) / seconds:,.0f}",  # some are compressed
            f"{bench.peak_mb:.0f} MB",
        ]

    print_table(["Format", "Runs", "MB/s", "Peak memory"], map(row, args.formats or READERS))


def extremes(bench: Bench, _: argparse.Namespace) -> None:
    def ingest(name: str, path: Path, before: Callable[[], object] | None) -> list[str]:
        seconds = bench.time("ingest", path, before=before)
        return [name, shown(seconds), f"{bench.peak_mb:.0f} MB"]

    def rows() -> Iterable[list[str]]:
        samples = bench.folder / "extremes"
        (samples / "array").mkdir(parents=True)
        write_apart(READERS["tau-bench"], samples / "array", 2000)
        yield ingest("A 2 GB array of runs", samples / "array", bench.empty)
        write_apart(samples_tables.write_small_files, samples / "files", 100_000)
        time.sleep(0.1)
        yield ingest("100,000 small files", samples / "files", bench.empty)
        yield ingest("The same again, unchanged", samples / "files", None)
        shutil.rmtree(samples)
        nights = [bench.night(number, 300, 30) for number in range(31, 31 + bench.rounds)]
        yield ingest("A night into an empty store", nights[0], bench.empty)
        bench.empty()
        for number in range(1, 31):
            night = bench.night(number, 300, 30)
            bench.once(("ingest", night))
            night.unlink()
        times = []
        for night in nights:
            subprocess.run(["cat", night], stdout=subprocess.DEVNULL)  # back into the page cache
            times.append(bench.once(("ingest", night)))
        seconds = statistics.median(times)
        yield ["A night into a store of 30", shown(seconds), f"{bench.peak_mb:.0f} MB"]
        for words in (
            ("compare", *SIDES),
            ("gate", *SIDES, "--policy", "policy.yaml"),
            ("propose", "--batch", "latest"),
            ("report", "--out", "report.html"),
        ):
            seconds = bench.time(*words)
            yield [f"`{words[0]}` on its last night", shown(seconds), f"{bench.peak_mb:.0f} MB"]

    print_table(["", "Time", "Peak memory"], rows())


def main() -> None:
    parts = {"commands": commands, "readers": readers, "extremes": extremes}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        default=["commands", "readers"],
        help=f"of {', '.join(parts)}; the last needs 8 GB of disk",
    )
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--megabytes", type=int, default=100, help="for each reader")
    parser.add_argument("--formats", nargs="+", choices=list(READERS), metavar="FORMAT")
    parser.add_argument("--real", type=Path, metavar="FOLDER", help="real runs to time as well")
    parser.add_argument("--sides", nargs=2, default=SIDES, help="two of their batches to compare")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), args.rounds)
        for part in args.parts:
            parts[part](bench, args)


if __name__ == "__main__":
    main()
