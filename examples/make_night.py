#!/usr/bin/env python3
"""Write a made-up night of eval runs as native events, for the demo, the tests and the benchmarks.

No agent or model is involved. Two harnesses run each case several times. Harness 0.4.0 makes the
agent test its last edit more often, but its image lacks `jq`. Both lack a Python module. Some
other errors are harmless, and failing runs are longer, so they meet more of those.
"""

import argparse
import json
import math
import random
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

NIGHT_MS = 1_798_761_600_000  # 2027-01-01
DAY_MS = 86_400_000
CATEGORIES = ("api-change", "bug-fix", "migration", "refactoring")
MODULES = ("billing", "cart", "ledger", "orders", "pricing", "refunds", "search", "shipping")
PROPERTIES = ("rounding", "paging", "retries", "locking", "sorting", "expiry", "totals", "limits")
TRACEBACK = 'Traceback (most recent call last):\n  File "{path}", line {line}, in <module>\n'


@dataclass(frozen=True)
class Trouble:
    """Something that a run can meet, how often under each harness, and what it does to its odds."""

    name: str
    chance: dict[str, float]
    harm: float
    command: str = ""
    output: str = ""
    exit_code: int = 1
    times: int = 1


CAUSES = (
    Trouble("module", {"0.3.0": 0.13, "0.4.0": 0.13}, 2.6, "python {path}",
            TRACEBACK + "    import redis\nModuleNotFoundError: No module named 'redis'\n"),
    Trouble("command", {"0.3.0": 0.0, "0.4.0": 0.1}, 2.4, "jq .items fixtures/{module}.json",
            "bash: line 1: jq: command not found\n", 127),
    Trouble("loop", {"0.3.0": 0.1, "0.4.0": 0.05}, 2.4, "git diff --stat {path}",
            " {path} | 4 ++--\n", 0, times=5),
    Trouble("untested", {"0.3.0": 0.45, "0.4.0": 0.04}, 2.4),
)
SLIPS = (
    ("cat docs/{module}.md", "cat: docs/{module}.md: No such file or directory\n", 1),
    ("grep -rn legacy_{module} src", "", 1),
    ("python -m py_compile {path}",
     '  File "{path}", line {line}\nSyntaxError: expected \':\'\n', 1),
)


class Run:
    """Writes the events of one run."""

    def __init__(self, out: TextIO, rng: random.Random, start_ms: int, text: str) -> None:
        self.out, self.rng, self.now_ms, self.text = out, rng, start_ms, text
        self.run_id = f"{rng.getrandbits(64):016x}"
        self.sequence = 0

    def emit(self, event_type: str, **payload: object) -> None:
        self.now_ms += self.rng.randrange(50, 5000)
        event = {"run_id": self.run_id, "sequence": self.sequence, "event_type": event_type,
                 "timestamp_ms": self.now_ms, "payload": payload}
        self.out.write(json.dumps(event, separators=(",", ":")) + "\n")
        self.sequence += 1

    def call(self, tool: str, arguments: dict[str, str], output: str, exit_code: int = 0) -> None:
        call_id = f"call_{self.rng.getrandbits(48):012x}"
        self.emit("tool_requested", call_id=call_id, tool=tool, input=arguments)
        self.emit("tool_completed", call_id=call_id, tool=tool, exit_code=exit_code,
                  duration_ms=self.rng.randrange(10, 6000), output=output)

    def shell(self, command: str, output: str, exit_code: int, times: int = 1) -> None:
        module = self.rng.choice(MODULES)
        values = {"module": module, "path": f"src/{module}.py", "line": self.rng.randrange(3, 400)}
        for _ in range(times):
            self.call("bash", {"command": command.format(**values)}, output.format(**values),
                      exit_code)

    def passage(self, rng: random.Random, usual_length: int) -> str:
        length = min(int(rng.lognormvariate(math.log(usual_length), 1.3)), 50_000)
        # One draw, so that the night is the same whichever Python lends its text.
        start = int(rng.random() * (len(self.text) - length))
        return self.text[start:start + length]

    def edit(self) -> None:
        path = f"src/{self.rng.choice(MODULES)}.py"
        self.call("edit", {"path": path, "new_text": self.passage(self.rng, 180)}, f"Wrote {path}")
        self.emit("file_changed", path=path, added=self.rng.randrange(1, 30),
                  removed=self.rng.randrange(12))

    def test(self) -> None:
        summary = f"{self.rng.randrange(4, 90)} passed in {self.rng.uniform(0.2, 9):.2f}s\n"
        self.shell("pytest -q tests/test_{module}.py", summary, 0)

    def step(self, case_id: str, number: int) -> None:
        self.emit("message", role="assistant", text=self.passage(self.rng, 90))
        draw = self.rng.random()
        if draw < 0.16:
            self.edit()
        elif draw < 0.24:
            self.test()
        else:
            # Trials of a case often read the same files.
            name = f"{case_id}_{number}" if draw < 0.6 else f"{self.rng.getrandbits(24):x}"
            self.call("read", {"path": f"lib/{name}.py"}, self.passage(random.Random(name), 950))
        if self.rng.random() < 0.1:
            self.shell(*self.rng.choice(SLIPS))

    def play(self, labels: dict[str, str], trial: int, difficulty: float, usual_steps: int) -> None:
        rng, case_id = self.rng, labels["case_id"]
        subject = random.Random(case_id)
        module, quality = subject.choice(MODULES), subject.choice(PROPERTIES)
        self.emit("run_started", **labels, trial=trial, task=f"Mend {quality} in {module}.")
        self.emit("context_loaded", name="AGENTS.md", tokens=1400)
        met = [cause for cause in CAUSES if rng.random() < cause.chance[labels["harness"]]]
        failed = rng.random() < 1 / (1 + math.exp(-difficulty - sum(cause.harm for cause in met)))
        steps = 4 + int(usual_steps * (1.25 if failed else 0.7) * rng.lognormvariate(0, 0.3))
        when = [rng.randrange(min(steps, 6)) for _ in met]
        for number in range(steps):
            self.step(case_id, number)
            for cause, at in zip(met, when):
                if cause.command and at == number:
                    self.shell(cause.command, cause.output, cause.exit_code, cause.times)
        self.edit()
        if all(cause.name != "untested" for cause in met):
            self.test()
        ending = {"outcome": "fail" if failed else "pass"}
        if rng.random() < 0.015:
            ending = {"outcome": "invalid", "error": "model API: HTTP 529 Overloaded"}
        elif failed:
            self.emit("verification_failed", check="acceptance", gate="behavior",
                      output=f"E   AssertionError: {module} has the wrong {quality}\n"
                             f"FAILED tests/accept_{module}.py::test_{quality}\n1 failed\n")
        else:
            self.emit("verification_passed", check="acceptance", gate="behavior")
        tokens = steps * rng.randrange(8000, 13000)
        self.emit("run_finished", **ending, input_tokens=tokens, output_tokens=tokens // 35,
                  cost_usd=round(tokens * 1.6e-6, 4))


def write_night(path: Path, cases: int, trials: int, steps: int, night: int) -> None:
    """Write night number `night`, from 1. Every night has the same cases."""
    sources = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    text = "".join(source.read_text("utf-8", "replace") for source in sources)
    rng = random.Random(night)
    start_ms = NIGHT_MS + (night - 1) * DAY_MS
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as out:
        for number in range(cases):
            difficulty = random.Random(number).gauss(-1.6, 1.2)
            level = "hard" if difficulty > -0.8 else "medium" if difficulty > -2.2 else "easy"
            for harness in ("0.3.0", "0.4.0"):
                labels = {"suite": "shop", "case_id": f"E{number + 1:03d}", "harness": harness,
                          "model": "example-model", "batch": f"night-{night}",
                          "category": CATEGORIES[number % len(CATEGORIES)], "difficulty": level}
                for trial in range(1, trials + 1):
                    run = Run(out, rng, start_ms + number * 20_000_000 // cases + trial, text)
                    run.play(labels, trial, difficulty, steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the JSON Lines file to write")
    parser.add_argument("--cases", type=int, default=80)
    parser.add_argument("--trials", type=int, default=5)
    parser.add_argument("--steps", type=int, default=8, help="usual steps in a run")
    parser.add_argument("--night", type=int, default=1, help="its number, which is also the seed")
    args = parser.parse_args()
    write_night(args.out, args.cases, args.trials, args.steps, args.night)


if __name__ == "__main__":
    main()
