"""`stats`: rates, effort, soundness and trends."""

import random

from outcomes import NightTest, night, review
from support import call


class Stats(NightTest):
    def groups(self, *options):
        return self.tables("stats", *options)["groups"]

    def test_cases_count_equally_and_runs_without_a_verdict_are_in_no_rate(self):
        self.ingest(night("a", ["++++-", "-!", "+?", "!"]))
        (group,) = self.groups()
        self.assert_row(group, cases=4, runs=10, passed=5, failed=2, invalid=2, unjudged=1,
                        pass_rate=5 / 7, pass_at_1=0.6)

    def test_trials_that_always_agree_add_no_certainty(self):
        self.ingest(night("a", ["+++++"] * 8 + ["-----"] * 2))
        (group,) = self.groups()
        self.assert_row(group, low=0.4901625, high=0.9433178, wilson_low=0.6696289)

    def test_none_of_ten_is_not_certain(self):
        self.ingest(night("a", "-" * 10))
        self.assert_row(self.groups()[0], pass_at_1=0.0, low=0.0, high=0.2775328,
                        attempts_to_success=None)

    def test_by_case_the_interval_is_of_that_case_alone(self):
        self.ingest(night("a", ["++++++++--"]))
        self.assert_row(self.groups("--by", "case")[0], low=0.4901625)
        self.assertLess(self.groups()[0]["low"], 0.2)

    def test_a_case_with_fewer_than_k_trials_is_left_out_and_counted(self):
        self.ingest(night("a", ["++++-", "+-!!!"]))
        (group,) = self.groups("--k", "6,3", "--k", "1,2,3")
        self.assert_row(group, pass_hat_1=0.65, pass_at_2=1.0, pass_hat_2=0.3, left_out_2=0,
                        pass_hat_3=0.4, left_out_3=1, pass_at_6=None, pass_hat_6_low=None,
                        left_out_6=2)
        self.assertLess(group["pass_hat_3_low"], 0.4)

    def test_effort_is_over_the_runs_that_give_it(self):
        def finished(case, trial):
            return {"duration_ms": 1000 * (1 + 3 * case + trial), "cost_usd": 0.5,
                    "input_tokens": 100, "output_tokens": 20}

        def steps(case, trial):
            helped = [("human_intervened", {"minutes": 4})] if case == 0 and trial < 2 else []
            return call(f"ls {case} {trial}") * (case + 1) + helped

        self.ingest(night("a", ["--+", "+-+", "---"], steps=steps, finished=finished))
        self.ingest(night("b", ["+"]))
        a, b = self.groups()
        self.assert_row(a, attempts_to_success=2.0, steps_per_run=2.0, tokens_per_run=120.0,
                        cost_per_run=0.5, cost_per_solved_case=2.25, cost_per_pass=1.5,
                        cost_estimated=False, median_duration_ms=5000.0, p95_duration_ms=8600.0,
                        human_help_rate=2 / 9, human_minutes=8.0)
        self.assert_row(b, tokens_per_run=None, cost_per_run=None, cost_per_solved_case=None,
                        human_minutes=None, false_passes=None)

    def test_prices_give_an_estimated_cost_where_the_source_has_none(self):
        tokens = {"input_tokens": 1_000_000, "cached_tokens": 400_000, "output_tokens": 100_000}
        self.write("tracemine.yaml", "prices:\n  'big-*': {input: 1, output: 1}\n"
                                     "  Big-2: {input: 3, cached: '0,5', output: 10}\n")
        self.ingest(night("a", "+", model="vendor/big-2", finished=tokens)
                    + night("b", "+", model="big-3", finished=tokens)
                    + night("c", "+", model="big-2", finished=tokens | {"cost_usd": 7})
                    + night("d", "+", model="other", finished=tokens))
        rows = self.groups("--by", "harness")
        self.assertEqual([(row["cost_per_run"], row["cost_estimated"]) for row in rows],
                         [(3, True), (1.1, True), (7, False), (None, None)])
        self.assertIn("estimated", self.words("stats"))

    def test_a_malformed_price_is_named(self):
        self.ingest(night("a", "+"))
        for entry, cause in [("{input: 3}", "`output`"), ("{input: -1, output: 1}", "from 0"),
                             ("{inptu: 3, output: 1}", "'input'"), ("4", "expected keys")]:
            with self.subTest(entry):
                self.write("tracemine.yaml", f"prices:\n  m: {entry}\n")
                self.assertRegex(self.refusal("stats"), f"tracemine.yaml:2: .*{cause}")

    def test_false_passes_are_those_that_a_person_overturned(self):
        self.ingest(night("a", "++++-"))
        for case, outcome in [(0, "fail"), (1, "pass"), (4, "fail")]:
            self.tracemine("label", f"a/None/day0/{case}/0", "--outcome", outcome)
        self.assert_row(self.groups()[0], labelled_runs=3, false_passes=1, false_pass_rate=0.5)

    def test_scores_are_means_over_cases(self):
        self.ingest(night("a", ["+++", "+"], steps=lambda case, _: [review(overall=5 - 2 * case)]))
        (row,) = self.tables("stats")["scores"]
        self.assert_row(row, score="overall", cases=2, mean=4.0, high=4 + 12.7062047)

    def test_groups_by_keys_and_labels(self):
        self.ingest(night("a", "++", category="x", labels={"runs": "fast"})
                    + night("a", "-", first=2, category="y"))
        rows = self.groups("--by", "Category, runs")
        self.assertEqual([(row["category"], row["label_runs"], row["runs"]) for row in rows],
                         [("x", "fast", 2), ("y", None, 1)])
        rows = self.groups("--by", "case")
        self.assertEqual([row["case_id"] for row in rows], ["c0", "c1", "c2"])
        self.assertEqual([row["date"] for row in self.groups("--by", "date")], ["2027-01-01"])

    def test_suites_are_pooled_only_on_request(self):
        self.ingest(night("a", "++", suite="one") + night("a", "--", suite="two"))
        rows = self.groups("--by", "harness")
        self.assertEqual({row["suite"]: row["pass_at_1"] for row in rows}, {"one": 1, "two": 0})
        self.assert_row(self.groups("--by", "harness", "--pool-suites")[0], cases=4, pass_at_1=0.5)

    def test_bad_options_are_explained(self):
        self.ingest(night("a", "+"))
        for options, cause in [(["--by", "catgory"], "did you mean 'category'"),
                               (["--k", "0"], "whole numbers"), (["--k", "2,x"], "'x'")]:
            with self.subTest(options):
                self.assertIn(cause, self.refusal("stats", *options))

    def test_an_empty_selection_says_why(self):
        self.ingest(night("a", "+"))
        self.assertEqual(self.groups("--harness", "z"), [])
        self.assertIn("No run has the harness 'z'", self.words("stats", "--harness", "z"))

    def test_soundness_counts_each_fault(self):
        def steps(case, trial):
            return call("same" if case == 0 else f"step {trial}")

        self.ingest(night("a", ["+++", "+!?", "+", "---"], steps=steps, harness_version="1")
                    + night("a", ["+++"], first=4, harness_version="2") + night("b", ["+++"] * 3))
        a, b = self.tables("stats")["soundness"]
        self.assert_row(a, invalid=1, unjudged=1, missing_trials=2, missing_cases=0, copies=2,
                        harness_versions="1 and 2")
        self.assert_row(b, missing_trials=0, missing_cases=2, copies=0, harness_versions=None)
        self.assertIn("mixed versions", self.words("stats"))
        self.assertIn("are sound", self.words("stats", "--harness", "b"))

    def test_a_trend_is_in_time_order_and_marks_where_a_change_began(self):
        draw = random.Random(1)
        names = ["f", "e", "d", "c", "b", "a"]
        for day, rate in enumerate([0.8, 0.8, 0.8, 0.8, 0.4, 0.4]):
            cases = [draw.choices("+-", [rate, 1 - rate], k=3) for _ in range(40)]
            self.ingest(night("h", cases, day, batch=names[day]))
        rows = self.groups("--by", "batch")
        self.assertEqual([row["batch"] for row in rows], names)
        (marked,) = [row for row in rows if row["change"] is not None]
        self.assertEqual(marked["batch"], "b")
        self.assertAlmostEqual(marked["change"], -0.4, delta=0.1)
        self.assertEqual([row["batch"] for row in self.groups("--by", "batch", "--limit", 2)],
                         ["b", "a"])

    def test_new_or_changed_cases_are_no_change_of_the_harness(self):
        self.ingest(night("h", "-" * 20, case_version="1")
                    + night("h", "+" * 20, 1, case_version="2") + night("h", "+" * 20, 1, first=20))
        self.assertEqual([row["change"] for row in self.groups("--by", "batch")], [None, None])
