"""Run the unit programs and the command tests against each build, and count the results."""

import argparse
import io
import os
import subprocess
import sys
import time
import unittest
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

TESTS = Path(__file__).resolve().parent
SANITIZERS = {
    "ASAN_OPTIONS": "exitcode=99:detect_stack_use_after_return=1",
    "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1:exitcode=99",
    "TSAN_OPTIONS": f"halt_on_error=1:exitcode=99:suppressions={TESTS}/threads/suppressions.txt",
    "G_SLICE": "always-malloc",
    "G_DEBUG": "fatal-criticals",
}


def run_unit_program(build, source):
    done = subprocess.run(
        [build / f"unit_{source.stem}", "--tap", "--keep-going"],
        cwd=TESTS.parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=600,
    )
    lines = done.stdout.splitlines()
    skipped = sum(line.startswith("ok ") and "# SKIP" in line for line in lines)
    passed = sum(line.startswith("ok ") for line in lines) - skipped
    failed = max(sum(line.startswith("not ok ") for line in lines), done.returncode != 0)
    return passed, failed, skipped, done.stdout if failed else ""


def run_command_tests(build, source):
    os.environ["TRACEMINE"] = str(build / "tracemine")
    sys.path[:0] = [str(TESTS), str(source.parent)]
    log = io.StringIO()
    suite = unittest.defaultTestLoader.loadTestsFromName(source.stem)
    result = unittest.TextTestRunner(log).run(suite)
    failed = len(
        {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
    )
    skipped = len(result.skipped)
    return (
        max(result.testsRun - failed - skipped, 0),
        failed,
        skipped,
        log.getvalue() * bool(failed),
    )


def run_file(build, source):
    started = time.monotonic()
    runner = run_unit_program if source.suffix == ".c" else run_command_tests
    return *runner(build, source), time.monotonic() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, action="append", required=True)
    parser.add_argument("names", nargs="*", help="only files whose names hold one of these")
    args = parser.parse_args()
    os.environ.update(SANITIZERS)
    sources = sorted(TESTS.glob("unit/*.c")) + sorted(TESTS.glob("commands/test_*.py"))
    sources = [
        source
        for source in sources
        if not args.names or any(name in source.name for name in args.names)
    ]
    passed = failed = skipped = 0
    for build in args.build:
        # New workers for each build, so that no test module remembers the other program.
        with ProcessPoolExecutor() as pool:
            results = pool.map(run_file, [build.resolve()] * len(sources), sources)
            for source, (good, bad, left, log, seconds) in zip(sources, results):
                print(
                    f"{log}{'FAIL' if bad else 'ok':4} {build}: {source.relative_to(TESTS)} "
                    f"({good + bad} in {seconds:.1f} s)",
                    flush=True,
                )
                passed, failed, skipped = passed + good, failed + bad, skipped + left
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
