"""Runs are counted once and alike, whatever their names, their order and what they leave out."""

import random

import nights
from outcomes import NightTest, night
from support import run_events


class Counting(NightTest):
    def named(self, query):
        return self.tables("sql", "--run", query)

    def test_the_order_of_ingest_decides_nothing_among_runs_of_one_date(self):
        rng = random.Random(1)
        runs = [run_events(f"{harness}-{case}-{trial}", rng.choice(["pass", "fail"]),
                           nights.missing("yaml"), harness=harness, batch="night",
                           case_id=f"c{case}", trial=trial, case_version=str(trial // 3))
                for harness in "ab" for case in range(6) for trial in range(6)]
        answers = []
        for order in (runs, runs[::-1]):
            self.start_again()
            self.ingest([event for run in order for event in run])
            self.tracemine("propose", "--out", len(answers))
            answers.append([self.words(*command) for command in (
                ["compare", "a", "b"], ["stats", "--by", "batch"], ["proposals", "show", "HP-001"],
                ["diff", "a-0-0"], ["mine", "Missing Python module"])])
        self.assertEqual(*answers)

    def test_a_batch_is_dated_by_its_earliest_run(self):
        self.ingest([event for day in (3, 1) for event in night(
            "a", "-", day, first=day, batch="long", steps=lambda *_: nights.missing("yaml"))])
        (row,) = self.tables("mine", "Missing Python module")["history"]
        self.assertEqual(row["date_ms"], self.value("SELECT min(date_ms) FROM runs"))

    def test_attempts_are_of_one_case_whatever_its_budget(self):
        for case, counted in (("c0", [("second", 3)]), (None, [("first", 1), ("second", 2)])):
            self.start_again()
            self.ingest([event for attempt, name in enumerate(["first", "second"], 1)
                         for event in run_events(name, finished={"cost_usd": attempt}, case_id=case,
                                                 attempt=attempt,
                                                 budget={"steps": attempt} if case else {})])
            rows = self.sql("SELECT run_id, cost_usd FROM runs ORDER BY 1")
            self.assertEqual([tuple(row.values()) for row in rows], counted)

    def test_an_ending_without_a_verdict(self):
        endings = [({"limit": False}, "unjudged"), ({"limit": ""}, "unjudged"),
                   ({"limit": True}, "fail"), ({"limit": "time"}, "fail"),
                   ({"error": False}, "unjudged"), ({"error": {}}, "unjudged"),
                   ({"error": {"type": "overloaded"}}, "invalid")]
        self.ingest([event for number, (ending, _) in enumerate(endings)
                     for event in run_events(f"r{number}", None, finished=ending)])
        self.assertEqual([row["outcome"] for row in self.sql("SELECT * FROM runs ORDER BY run_id")],
                         [outcome for _, outcome in endings])

    def test_a_run_without_a_case_or_a_model_makes_nothing_missing(self):
        labels = {"harness": "a", "batch": "day0"}
        self.ingest(run_events("broke", "invalid", case_id="c9", trial=2, **labels)
                    + night("a", ["+++"] * 9 + ["++"]) + run_events("loose", model="m", **labels))
        (row,) = self.tables("stats")["soundness"]
        self.assert_row(row, model="m", invalid=1, missing_trials=0, missing_cases=0)

    def test_the_names_of_a_sweep_are_sides(self):
        a, b = "lr=0.1,steps=5", "lr=0.2,steps=5"
        self.ingest(night(a, "++") + night(b, "+-"))
        for command in (["compare", a, b], ["compare", f"harness={a}", f"harness={b}"], ["report"]):
            self.assertEqual(self.tables(*command)["summary"][0]["delta"], -0.5)

    def test_a_mended_case_is_not_flaky(self):
        self.ingest(night("a", ["--"], case_version="1")
                    + night("a", ["++"], day=1, case_version="2"))
        self.assertEqual(self.named("flaky_cases"), [])

    def test_cases_of_two_suites_are_two(self):
        self.ingest([event for suite in "st" for event in night(
            "a", "--", suite=suite, steps=lambda *_: nights.missing("yaml"),
            finished={"input_tokens": 5})])
        self.assertEqual(self.named("failure_classes")[0]["cases"], 4)
        self.assertEqual([row["tokens"] for row in self.named("costliest_runs")], [5] * 4)
        self.tracemine("propose")
        self.assertRegex(self.words("proposals", "show", "HP-001"), "affectedCases: - c0 - c1$")

    def test_a_check_rejects_no_run_by_an_earlier_attempt(self):
        self.ingest(run_events("first", "invalid", [("verification_failed", {"check": "unit"})],
                               case_id="c0", attempt=1)
                    + run_events("second", case_id="c0", attempt=2))
        self.assertEqual(self.named("failing_checks"), [])

    def test_a_label_that_contradicts_itself_is_refused(self):
        self.ingest(run_events("run", "fail", nights.missing("yaml")))
        pattern = self.value("SELECT pattern_id FROM patterns")
        self.assertIn("one verdict", self.refusal("label", "run", "pass", "fail"))
        self.assertIn("not both", self.refusal("label", pattern, "--ignore", "--unignore"))
