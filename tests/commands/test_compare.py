"""`compare`: pairing, the verdict, its caveats, and how sides are named."""

import json
import random
import re

from outcomes import NightTest, night, review
from support import call


class CompareTest(NightTest):
    def summary(self, *words):
        (row,) = self.tables("compare", *(words or ("a", "b")))["summary"]
        return row


class Verdicts(CompareTest):
    def test_three_wins_in_seventeen_cases_settle_nothing(self):
        self.ingest(night("a", "+" * 14 + "---") + night("b", "+" * 17))
        row = self.summary()
        self.assert_row(row, cases=17, both_pass=14, both_fail=0, b_wins=3, b_regressions=0,
                        delta=3 / 17, p_value=0.25, low=-0.0403743, verdict="cannot tell",
                        trials_needed=None)
        self.assertGreater(row["detectable"], row["delta"])
        self.assertGreater(row["cases_needed"], 17)
        self.assertRegex(self.words("compare", "a", "b"), "^Cannot tell yet")

    def test_it_opens_with_better_or_worse(self):
        self.ingest(night("a", "-" * 8) + night("b", "+" * 8))
        self.assertRegex(self.words("compare", "a", "b"), "^B is better")
        self.assertRegex(self.words("compare", "b", "a"), "^B is worse")
        self.assert_row(self.summary(), p_value=2 / 2**8, cases_needed=None)

    def test_with_several_trials_a_win_is_a_higher_rate(self):
        self.ingest(night("a", ["+--", "+++", "+-", "++", "--"])
                    + night("b", ["++-", "+-!", "-+-+", "+", "-"]))
        tables = self.tables("compare", "a", "b")
        self.assert_row(tables["summary"][0], b_wins=1, b_regressions=1, both_mixed=1, both_pass=1,
                        both_fail=1, delta=(1 / 3 - 1 / 2) / 5)
        self.assert_row(tables["cases"][0], case_id="c1", change="regression", b_passed=1,
                        b_trials=2)

    def test_cases_that_cannot_be_paired_are_left_out_with_the_reason(self):
        self.ingest(night("a", "+++", case_version="1") + night("a", "+", first=3)
                    + night("b", "+!", case_version="1") + night("b", "-", first=4)
                    + night("b", "-", first=2, case_version="2"))
        tables = self.tables("compare", "a", "b")
        self.assert_row(tables["summary"][0], cases=1, delta=0.0)
        self.assertEqual({row["case_id"]: row["reason"] for row in tables["left_out"]},
                         {"c1": "no_verdict", "c2": "changed", "c3": "only_a", "c4": "only_b"})

    def test_suites_are_never_paired_and_pooled_only_on_request(self):
        self.ingest(night("a", "++", suite="one") + night("b", "--", suite="two"))
        self.assert_row(self.summary(), cases=0, delta=None, p_value=None)
        self.assertIn("different suites", self.words("compare", "a", "b"))
        self.ingest(night("b", "++", suite="one") + night("a", "--", suite="two"))
        self.assertIn("--pool-suites", self.refusal("compare", "a", "b"))
        self.assert_row(self.summary("a", "b", "--suite", "one"), cases=2)
        self.assert_row(self.summary("a", "b", "--pool-suites"), cases=4, delta=0.0)

    def test_a_fallen_category_shows_although_the_total_rises(self):
        self.ingest(night("a", "+" * 10, category="x") + night("b", "-" * 10, category="x")
                    + night("a", "-" * 30, first=10, category="y")
                    + night("b", "+" * 30, first=10, category="y"))
        tables = self.tables("compare", "a", "b")
        self.assertEqual(tables["summary"][0]["verdict"], "better")
        self.assert_row(tables["slices"][0], key="category", value="x", verdict="worse",
                        q_value=2 / 2**10)

    def test_broken_cases_are_told_from_unlucky_ones(self):
        draw = random.Random(2)

        def noise():
            return [draw.choices("++-", k=8) for _ in range(60)]

        self.ingest(night("a", ["+" * 8] * 3 + noise()) + night("b", ["-" * 8] * 3 + noise()))
        worse = [row for row in self.tables("compare", "a", "b")["cases"] if row["delta"] < 0]
        self.assertGreater(len(worse), 15)
        self.assertEqual([row["case_id"] for row in worse if row["q_value"] < 0.05],
                         ["c0", "c1", "c2"])
        self.assertAlmostEqual(worse[0]["p_value"], 1 / 12870)

    def test_a_gain_that_rests_on_invalid_runs_is_flagged(self):
        self.ingest(night("a", ["+-"] * 10) + night("b", ["+!"] * 10))
        self.assert_row(self.summary(), verdict="better", delta_if_invalid_fail=0.0,
                        verdict_if_invalid_fail="cannot tell")
        self.assertIn("Warning: if invalid runs count", self.words("compare", "a", "b"))

    def test_changes_in_cost_and_scores_are_over_paired_cases(self):
        self.ingest(night("a", "+" * 6, finished={"cost_usd": 1},
                          steps=lambda *_: [review(overall=3)])
                    + night("b", "+" * 20, finished=lambda case, _: {"cost_usd": 1.5 + (case > 5)},
                            steps=lambda case, _: [review(overall=4 + case % 2)]))
        tables = self.tables("compare", "a", "b")
        changes = {row["measure"]: row for row in tables["changes"]}
        self.assert_row(changes["cost_usd"], cases=6, change=0.5, p_value=2 / 2**6)
        self.assert_row(changes["tokens"], cases=0, change=None)
        self.assert_row(tables["scores"][0], score="overall", cases=6, delta=1.5, p_value=2 / 2**6)

    def test_what_differs_beyond_the_sides_is_warned_of(self):
        self.ingest(night("a", "+", setup={"judge": "j1"}, budget={"steps": 5})
                    + night("b", "+", model="n", setup={"judge": "j2"}, budget={"steps": 9}))
        for sides, unmeant in [(("a", "b"), ["model", "judge", "budget"]),
                               (("m", "n"), ["harness", "judge", "budget"]),
                               (("harness=a,model=m", "harness=b,model=n"), ["judge", "budget"])]:
            with self.subTest(sides):
                rows = self.tables("compare", *sides)["differences"]
                self.assertEqual([row["aspect"] for row in rows if not row["meant"]], unmeant)
        self.assertIn("differ in model (A: m; B: n)", self.words("compare", "a", "b"))
        self.assertIn("share 1 run", self.words("compare", "a", "m"))

    def test_a_side_that_mixes_versions_of_its_harness_is_warned_of(self):
        self.ingest(night("a", "++", harness_version="1") + night("b", "+", harness_version="2")
                    + night("b", "+", first=1, harness_version="3"))
        self.assertEqual(re.findall(r"(.) mixes.*?\((.*?)\)", self.words("compare", "a", "b")),
                         [("B", "harness_version 2 and 3")])


class Sides(CompareTest):
    def test_a_side_is_its_latest_batch_unless_pooled(self):
        self.ingest(night("a", "++") + night("b", "++") + night("b", "--", day=1))
        for words, delta in [(["a", "b"], -1.0), (["a", "b", "--pool"], -0.5),
                             (["a", "harness=b, batch=day0"], 0.0), (["a", "latest"], -1.0),
                             (["a", "b", "--batch", "day0"], 0.0),
                             (["day0", "day1", "--harness", "b"], -1.0)]:
            with self.subTest(words):
                self.assert_row(self.summary(*words), delta=delta)

    def test_a_side_that_names_nothing_or_two_things_is_refused(self):
        self.ingest(night("stable", "+") + night("next", "+", batch="stable")
                    + night("solo", "+", batch="solo"))
        self.write("notes.json", {})
        for words, cause in [(["nxet", "next"], "did you mean 'next'"),
                             (["harness=nxet", "next"], "Did you mean 'next'"),
                             (["stable", "next"], "harness=stable or batch=stable"),
                             (["harness=", "next"], "key=value"),
                             (["notes.json", "next"], "not a baseline"),
                             (["harness=solo", "next", "--harness", "next"], "keep one")]:
            with self.subTest(words):
                self.assertIn(cause, self.refusal("compare", *words))
        self.assert_row(self.summary("solo", "next"), cases=1)


class Baselines(CompareTest):
    def setUp(self):
        super().setUp()
        given = {"steps": lambda *_: call("cat notes", "private words") + [review(overall=3)],
                 "finished": {"cost_usd": 0.25}, "case_version": "1", "category": "x"}
        self.ingest(night("a", ["---"] * 4, **given)
                    + night("a", ["++-", "+!?", "---", "+++"], day=1, **given))
        self.b = night("b", ["+++", "--+", "-+-", "+++"], day=2, **given)
        self.tracemine("export", "--baseline", "base.json")

    def test_a_baseline_in_a_fresh_store_answers_as_its_runs_did(self):
        self.ingest(self.b)
        direct = self.tables("compare", "a", "b")
        self.start_again()
        self.ingest(self.b)
        from_file = self.tables("compare", "base.json", "b")
        from_file["summary"][0]["a"] = "a"
        for name in ("summary", "slices", "cases", "changes", "scores", "differences"):
            self.assertEqual(from_file[name], direct[name], name)
        self.assertEqual(from_file["patterns"], [])
        self.assert_row(self.summary("base.json", "b", "--case", "c0"), cases=1, only_a=0)

    def test_it_holds_no_trace_text_and_needs_no_store(self):
        self.assertNotRegex((self.folder / "base.json").read_text(), "private|cat notes")
        self.start_again()
        self.assert_row(self.summary("base.json", "base.json"), cases=4, delta=0.0)

    def test_it_is_of_one_harness(self):
        self.ingest(self.b)
        self.assertIn("--harness", self.refusal("export", "--baseline", "both.json", "--pool"))

    def test_a_damaged_baseline_is_refused(self):
        text = (self.folder / "base.json").read_text()
        for damaged, cause in [(text[:-20], r"bad.json:\d"),
                               (text.replace('"pass"', '"maybe"'), "case c0: an outcome"),
                               (text.replace('"trial":0', '"cohort":7'), "cohort"),
                               (json.dumps(json.loads(text) | {"tracemine_baseline": 2}), "newer")]:
            with self.subTest(cause):
                self.write("bad.json", damaged)
                self.assertRegex(self.refusal("compare", "bad.json", "a"), cause)
