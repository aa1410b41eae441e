"""Run each fuzzer from seeds that are made here. Findings are left in the build's fuzz/ folder."""

import argparse
import gzip
import json
import random
import string
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "bench"), str(ROOT / "tests")]

import samples_agents  # noqa: E402
import samples_benchmarks  # noqa: E402
from support import MISSING, json_lines, night  # noqa: E402

LONGEST_INPUT = 24_000


def shortened(value):
    """Keep every kind of record, and little else."""
    if isinstance(value, dict):
        return {key: shortened(member) for key, member in value.items()}
    if isinstance(value, list):
        return [
            shortened(element) for element in (value[:4] + value[-2:] if len(value) > 6 else value)
        ]
    return value[:120] if isinstance(value, str) else value


def reader_seeds():
    events = json_lines(shortened(event) for event in night(1))
    yield from (events, gzip.compress(events.encode()), events.encode("utf-16"))
    yield 'Title\ncase;verdict;cost;date;error\nE1;pass;0,5;13/01/2027;\nE2;fail;;;"a\nb"\n'
    yield '{"results":[{"task_id":"a","passed":true},{"task_id":"b","score":0.5}]}'
    for write in (samples_benchmarks.FORMATS | samples_agents.FORMATS).values():
        with tempfile.TemporaryDirectory() as scratch:
            write(Path(scratch), 1)
            for path in sorted(Path(scratch).rglob("*.*"))[:2]:
                text = path.read_bytes()
                try:
                    yield json.dumps(shortened(json.loads(text)))
                except ValueError:
                    lines = shortened(text.splitlines()) if text.startswith(b"{") else []
                    yield json_lines(shortened(json.loads(line)) for line in lines) or text


def redactor_seeds():
    noise = "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=64))
    edge = "-----{} RSA PRIVATE" + " KEY-----"
    for form in (
        "export DB_PASSWORD='{}'",
        '{{"api_key": "{}"}}',
        "gh" + "p_{:.36}",
        "token:\n  {}",
        "Authorization: Bearer {}",
        "https://ci:{:.20}@host/x?sig=1",
        "<secret>{}</secret>",
        "mysql -u root -p{:.12}",
        "Cookie: sid={:.32}; a=b",
        "{:.8}@mail.test",
        "\x1b[31mpass\x1b[mword={:.16}\\n",
        "IDENTIFIED BY '{:.14}'",
    ):
        yield form.format(noise)
    yield "\n".join([edge.format("BEGIN"), noise, noise, edge.format("END")])


def fingerprinter_seeds():
    yield from (
        MISSING,
        "a.c:3:5: error: 'x' undeclared\nmake: *** [a.o] Error 1\n",
        "E   assert 1 == 2\nFAILED t.py::a - assert\nFAILED t.py::b\n2 failed in 0.1s\n",
        "java.lang.Error: a\n\tat A.b(A.java:1)\nCaused by: java.io.IOException: /x\n",
        "2027-01-01T00:00:00Z \x1b[31mcurl: (22) error: 429\x1b[0m\r\n",
        "é line\n" * 200 + MISSING,
    )


def files(*patterns):
    return lambda: [path.read_bytes() for pattern in patterns for path in ROOT.glob(pattern)]


SEEDS = {
    "readers": reader_seeds,
    "redactor": redactor_seeds,
    "fingerprinter": fingerprinter_seeds,
    "policy": files(
        "examples/**/*policy*.yaml", "examples/**/gate*.yaml", "runner/templates/**/*.yaml"
    ),
    "cases": files("examples/**/cases/*.json", "examples/**/cases/*.yaml"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("names", nargs="*", default=list(SEEDS))
    parser.add_argument("--seconds", type=int, default=300, help="for each fuzzer")
    args = parser.parse_intermixed_args()
    found = 0
    for name in args.names:
        folder = args.build.resolve() / "fuzz" / name
        (folder / "corpus").mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(SEEDS[name]()):
            (folder / "corpus" / f"seed-{number}").write_bytes(
                seed.encode() if isinstance(seed, str) else seed
            )
        done = subprocess.run(
            [
                args.build.resolve() / f"fuzz_{name}",
                "corpus",
                "-timeout=10",
                f"-max_total_time={args.seconds}",
                f"-max_len={LONGEST_INPUT}",
            ],
            cwd=folder,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            env={
                "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
                "G_SLICE": "always-malloc",
                "G_DEBUG": "fatal-criticals",
                "PATH": "/usr/bin",
            },
        )
        print(
            f"{name}: {done.stderr[-5000:] if done.returncode else done.stderr.splitlines()[-1]}",
            flush=True,
        )
        found += done.returncode != 0
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
