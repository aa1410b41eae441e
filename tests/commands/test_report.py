"""`report`: which runs and sides it takes, its first screen, and the file that it writes."""

import json
import re

from report_nights import missing, night
from support import CommandTest, call, run_events


class ReportTest(CommandTest):
    def sides(self, *words):
        summary = self.tables("report", *words).get("summary")
        return summary and (summary[0]["a"], summary[0]["b"])

    def verdicts(self, *words):
        return [row["verdict"] for row in self.tables("report", *words)["answers"]]


class Sides(ReportTest):
    def test_two_harnesses_of_the_latest_batch_in_the_order_of_versions(self):
        self.ingest(night("mon", "0.1") + night("tue", "0.10", 1) + night("tue", "0.9", 1))
        self.assertEqual(self.sides(), ("harness=0.9", "harness=0.10"))
        self.assertIn("A is the harness 0.9 and B is 0.10", self.tracemine("report").stdout)

    def test_the_harness_that_ran_before_is_a(self):
        self.ingest(night("mon", "main") + night("tue", "candidate", 1) + night("tue", "main", 1))
        self.assertEqual(self.sides(), ("harness=main", "harness=candidate"))

    def test_two_models(self):
        self.ingest(night(model="m1") + night(model="m2"))
        self.assertEqual(self.sides(), ("model=m1", "model=m2"))

    def test_else_the_batch_before_in_the_same_suite_whatever_the_order_of_arrival(self):
        self.ingest(night("thu", day=3) + night("mon") + night("tue", day=1)
                    + night("wed", day=2, suite="other"))
        self.assertEqual(self.sides(), ("batch=tue", "batch=thu"))
        self.assertEqual(self.sides("--batch", "tue"), ("batch=mon", "batch=tue"))
        self.assertEqual(self.sides("--batch", "mon", "--batch", "thu"), ("batch=mon", "batch=thu"))
        self.assertIsNone(self.sides("--batch", "mon"))

    def test_other_harnesses_of_the_batch_before_stay_out_of_a(self):
        self.ingest(night("mon", "old", passes=1) + night("mon", "new", passes=3)
                    + night("tue", "new", 1, passes=3))
        self.assertEqual(self.tables("report")["summary"][0]["delta"], 0)

    def test_the_batch_before_must_meet_the_selection(self):
        self.ingest(night("mon") + night("tue", "other", 1) + night("wed", day=2))
        self.assertEqual(self.sides("--harness", "old"), ("batch=mon", "batch=wed"))

    def test_three_harnesses_are_not_guessed_among(self):
        self.ingest(night(harness="x") + night(harness="y") + night(harness="z"))
        self.assertIn("name two of the 3 harnesses", self.tracemine("report").stdout)
        self.assertEqual(self.sides("z", "x"), ("z", "x"))
        self.assertEqual(self.sides("--harness", "x", "--harness", "z"), ("harness=x", "harness=z"))

    def test_a_baseline_serves_as_a(self):
        self.ingest(night(passes=1) + night("tue", "new", 1, passes=3))
        self.tracemine("export", "--harness", "old", "--baseline", "base.json")
        self.assertEqual(self.verdicts("base.json", "new", "--out", "r.html")[1], "B is better")

    def test_nothing_to_report_says_what_to_do(self):
        self.ingest(night())
        self.assertIn("Did you mean 'old'", self.tracemine("report", "--harness", "odl").stdout)
        self.tracemine("report", "--harness", "odl", "--out", "r.html", status=2)
        self.assertIn("both sides", self.tracemine("report", "old", status=2).stderr)


class FirstScreen(ReportTest):
    def test_it_answers_on_one_screen_with_the_figures_of_the_other_commands(self):
        self.ingest(night(passes=1) + night(harness="v2", passes=3))
        text = self.tracemine("report", env={"COLUMNS": "80"}).stdout
        self.assertLessEqual(len(text.splitlines()), 24)
        self.assertLessEqual(max(map(len, text.splitlines())), 80)
        self.assertIn("B is better: it passes 75.0% and A 25.0%", text)
        self.assertRegex(text, "Fix 1: .*yaml")
        self.assertEqual(self.tables("report", "old", "v2")["summary"],
                         self.tables("compare", "old", "v2")["summary"])
        self.assertIn("**B is better", self.tracemine("report", "--format", "markdown").stdout)
        self.assertIn("question,verdict", self.tracemine("report", "--format", "csv").stdout)

    def test_soundness_by_the_share_of_runs_that_tell_nothing(self):
        for invalid, verdict in ((0, "Sound"), (2, "Sound enough"), (3, "Not sound")):
            self.ingest([event for case in range(20) for event in run_events(
                f"{invalid}-{case}", "invalid" if case < invalid else "pass", case_id=f"c{case}",
                suite=f"s{invalid}", batch=f"b{invalid}")])
            self.assertEqual(self.verdicts("--batch", f"b{invalid}")[0], verdict)

    def test_a_broken_environment_is_said_first(self):
        self.ingest([event for case in range(6) for event in run_events(
            f"r{case}", "fail", call("python a.py", missing(f"m{case}"), 1), case_id=f"c{case}")])
        self.assertEqual(self.verdicts()[0], "Broken environment")

    def test_what_only_a_meets_is_not_among_the_fixes(self):
        self.ingest(night(module="cured") + night(harness="v2", module="redis"))
        titles = " ".join(row["title"] for row in self.tables("report")["fixes"])
        self.assertNotIn("cured", titles)
        self.assertIn("Python module", titles)

    def test_strong_links_are_ordered_by_what_they_cost_b(self):
        def trial_of(harness, case, trial):
            old = trial < 2 and (harness == "a" or case < 3)
            new = trial == 0 and not old and case < 24
            fault = missing("yaml") if old else "bash: jq: command not found" if new else ""
            return run_events(f"{harness}{case}-{trial}", "fail" if fault else "pass",
                              call("go", fault, int(bool(fault))),
                              harness=harness, case_id=f"c{case}", trial=trial)
        self.ingest([event for harness in "ab" for case in range(40) for trial in range(8)
                     for event in trial_of(harness, case, trial)])
        self.assertIn("yaml", self.tables("mine")["patterns"][0]["title"])
        self.assertIn("jq", self.tables("report")["fixes"][0]["title"])
        self.assertRegex(self.tracemine("report").stdout, 'B meets ".*jq" more: in 6.6%')

    def test_mixed_versions_are_not_sound(self):
        self.ingest(run_events("x", harness="h", harness_version="1", batch="b", case_id="c")
                    + run_events("y", harness="h", harness_version="2", batch="b", case_id="d"))
        self.assertIn("Not sound: one harness name", self.tracemine("report").stdout)

    def test_a_failing_gate_is_shown_and_is_no_error(self):
        self.ingest(night(passes=3) + night(harness="v2", passes=0))
        policy = self.write("gate.yaml", "releaseGate: {quality: {overallSuccessDeltaMin: -0.05}}")
        self.assertEqual(self.verdicts("--policy", policy)[1:], ["B is worse", "Fails"])

    def test_a_floor_needs_no_side_a_and_other_rules_say_that_they_do(self):
        self.ingest(night())
        floor = self.write("floor.yaml", "releaseGate: {quality: {passRateMin: 0.25}}")
        self.assertEqual(self.verdicts("--policy", floor), ["Sound", "50.0%", "Passes"])
        hard = self.write("hard.yaml", "releaseGate: {hard: {safetyRegression: 0}}")
        self.assertIn("needs two sides", self.tracemine("report", "--policy", hard).stdout)

    def test_runs_without_labels_or_verdicts(self):
        self.ingest(run_events("bare", None))
        self.assertEqual(self.verdicts("--out", "r.html"), ["Not sound", "No verdicts"])


class File(ReportTest):
    def setUp(self):
        super().setUp()
        self.ingest(night(say="x" * 700) + night(harness="v2", passes=1, say="x" * 700))

    def page(self, *words):
        self.tracemine("report", "--out", "site/r.html", *words)
        return (self.folder / "site/r.html").read_text()

    def test_the_same_store_gives_the_same_page_and_is_left_as_it_was(self):
        before = self.db.read_bytes()
        self.assertEqual(self.page(), self.page())
        self.tracemine("report", "--out", self.db, status=2)
        self.assertEqual(self.db.read_bytes(), before)

    def test_a_small_page_keeps_the_timelines_of_the_examples(self):
        most = len(self.page("--max-size", "0").encode()) + 25_000
        page = self.page("--max-size", most / 1e6)
        self.assertLessEqual(len(page.encode()), most)
        data, timelines = map(json.loads, re.findall(r'-data">(.*?)</script>', page, re.DOTALL))
        self.assertLess(len(timelines), 96)
        for example in data["drafts"][0]["examples"]:
            self.assertIn(str(example["run"]), timelines)

    def test_too_many_runs_for_a_page_are_refused(self):
        table = self.write("many.csv", "case,passed\n" + "".join(f"{n},1\n" for n in range(40_001)))
        self.tracemine("ingest", table)
        done = self.tracemine("report", "--batch", "many", "--out", "r.html", status=2)
        self.assertIn("at most 40000 runs", done.stderr)

    def test_a_full_disk_is_an_error(self):
        self.assertIn("No space", self.tracemine("report", "--out", "/dev/full", status=2).stderr)
