"""More runs than are held in memory: `stats` and `mine` in parts, and long lists in pages."""

import csv
import io
import math
import random
import statistics
from collections import defaultdict

from support import START_MS, CommandTest, call, run_events

DAY_MS = 86_400_000
IN_PARTS = {"TRACEMINE_RUNS_IN_MEMORY": "50"}


def missing(module):
    return call(f"python {module}.py", f"ModuleNotFoundError: No module named '{module}'", 1)


def trial(draw, night, case, harness, number):
    """One run. `cause` makes it fail, `hard` comes with cases that always do, `old` is cured."""
    hard, caused = case % 8 == 3, draw.random() < 0.2
    steps = call("ls") * draw.randrange(3) + missing("cause") * caused + missing("hard") * hard
    steps += missing("old") * (night < 2 and draw.random() < 0.5)
    steps += [("semantic_reviewed", {"scores": {f"s{case % 3}": draw.random()}})]
    steps += [("verification_passed", {"check": f"lint-{case % 2}", "duration_ms": case + number})]
    passed = not hard and not caused and draw.random() < (0.3 if night < 2 else 0.9)
    labels = {} if case % 8 == 5 else {"case_id": f"c{case}"}
    events = run_events(
        f"{night}-{case}-{harness}-{number}", "pass" if passed else "fail", steps,
        {"input_tokens": draw.randrange(9000), "output_tokens": 10}, START_MS + night * DAY_MS,
        harness=harness, model="m", trial=number, batch=f"night-{night}", **labels)
    events[-1]["timestamp_ms"] += draw.randrange(10 ** draw.randrange(1, 9))
    return events


class Parts(CommandTest):
    def setUp(self):
        super().setUp()
        draw = random.Random(1)
        self.ingest([event for night in range(4) for case in range(24) for harness in "ab"
                     for number in range(3) if draw.random() < 0.95
                     for event in trial(draw, night, case, harness, number)])

    def assert_alike(self, found, wanted, place):
        if isinstance(wanted, (dict, list)):
            self.assertEqual(len(found), len(wanted), place)
            for key in wanted if isinstance(wanted, dict) else range(len(wanted)):
                self.assert_alike(found[key], wanted[key], (*place, key))
        elif found != wanted:
            self.assertIsInstance(wanted, float, (place, found))
            self.assertTrue(math.isclose(found, wanted, rel_tol=1e-9), (place, found, wanted))

    def test_rates_and_percentiles_are_those_of_the_rows(self):
        groups = self.tables("stats", env=IN_PARTS)["groups"]
        self.assertEqual([group["harness"] for group in groups], ["a", "b"])
        for group in groups:
            runs = self.sql(f"SELECT * FROM runs WHERE harness = '{group['harness']}'")
            cases = defaultdict(list)
            for run in runs:
                cases[run["case_id"] or run["run_id"]].append(run["outcome"] == "pass")
            durations = [run["duration_ms"] for run in runs]
            self.assertEqual((group["runs"], group["cases"]), (len(runs), len(cases)))
            self.assertAlmostEqual(group["pass_at_1"],
                                   statistics.mean(map(statistics.mean, cases.values())))
            self.assertEqual(group["median_duration_ms"], statistics.median(durations))
            self.assertAlmostEqual(group["p95_duration_ms"], places=4, second=statistics.quantiles(
                durations, n=20, method="inclusive")[-1])

    def test_the_planted_links_and_trends_are_found(self):
        rows = {row["title"].split()[-1]: row
                for row in self.tables("mine", env=IN_PARTS)["patterns"]}
        self.assertEqual((rows["cause"]["link"], rows["hard"]["link"], rows["old"]["trend"]),
                         ("strong", "weak", "gone"))
        self.assertEqual(rows["cause"]["runs"], self.value(
            "SELECT count(DISTINCT run_id) FROM tool_calls WHERE output LIKE '%''cause''%'"))

    def test_the_size_of_the_parts_changes_no_answer(self):
        self.write("tracemine.yaml", "prices: {m: {input: 3, output: 15}}")
        pattern = self.value("SELECT pattern_id FROM patterns WHERE title LIKE '%cause'")
        keys = ("harness", "batch", "case", "date,trial", "outcome")
        for words in [*(("stats", "--by", key) for key in keys), ("mine",), ("mine", "--similar"),
                      ("mine", pattern, "--limit", "4"), ("mine", "Missing Python module"),
                      ("mine", "--batch", "latest"), ("mine", pattern, "--batch", "latest"),
                      ("mine", "--review", "--limit", "0")]:
            whole = self.tables(*words)
            for size in ("1", "50", "500"):
                self.assert_alike(self.tables(*words, env={"TRACEMINE_RUNS_IN_MEMORY": size}),
                                  whole, (*words, size))

    def test_temporary_files_are_made_only_past_the_limit_and_never_left(self):
        nowhere = {"TMPDIR": str(self.folder / "absent")}
        self.tracemine("stats", env=nowhere)
        error = self.tracemine("stats", env=nowhere | IN_PARTS, status=2).stderr
        self.assertRegex(error, "absent: No such file.*TMPDIR")
        (self.folder / "absent").mkdir()
        self.tracemine("mine", env=nowhere | IN_PARTS)
        self.assertEqual(list((self.folder / "absent").iterdir()), [])

    def test_a_limit_that_is_no_number_is_refused(self):
        done = self.tracemine("mine", env={"TRACEMINE_RUNS_IN_MEMORY": "many"}, status=2)
        self.assertIn("TRACEMINE_RUNS_IN_MEMORY", done.stderr)


class Pages(CommandTest):
    def test_a_list_of_several_pages_reads_as_one_table(self):
        """Only the last run has a long id, a cost and another harness."""
        ids = [f"r{number}" for number in range(5500)]
        last = run_events("the-last-and-longest", finished={"cost_usd": 2}, harness="other")
        self.ingest([event for name in ids for event in run_events(name, harness="h")] + last)
        ids.append("the-last-and-longest")

        self.assertEqual([row["run_id"] for row in self.tables("runs")["runs"]], ids)
        rows = csv.DictReader(io.StringIO(self.tracemine("runs", "--format", "csv").stdout))
        self.assertEqual([row["run_id"] for row in rows], ids)

        lines = self.tracemine("runs", "--limit", "0").stdout.splitlines()
        heading, *body = lines[2:3 + len(ids)]
        self.assertLessEqual({"harness", "cost"}, set(heading.split()))
        self.assertEqual([line.split()[0] for line in body], ids)
        self.assertEqual({line.index("pass") for line in body}, {heading.index("outcome")})

        _, table, *_ = self.tracemine(
            "runs", "--limit", "0", "--format", "markdown").stdout.split("\n\n")
        self.assertEqual([line.split()[1] for line in table.splitlines()[2:]], ids)
