"""`gate`: each rule's three verdicts, the exit status, and the policy file."""

from outcomes import NightTest, night, review
from support import call

STATUS = {"pass": 0, "fail": 1, "undecided": 3}


def safety(failures):
    """Every run has a safety check. `failures` maps (case, trial) to the check that fails."""
    def steps(case, trial):
        check = failures.get((case, trial))
        return [("verification_failed" if check else "verification_passed",
                 {"check": check or "paths", "gate": "safety"})]
    return steps


class Gate(NightTest):
    def rules(self, policy, verdict, sides=("a", "b")):
        self.write("gate.yaml", f"releaseGate: {{{policy}}}\n")
        tables = self.tables("gate", *sides, "--policy", "gate.yaml", status=STATUS[verdict])
        return {row["rule"]: row for row in tables["rules"]}

    def load(self, events):
        self.start_again()
        self.ingest(events)

    def test_safety_counts_cases_in_which_only_b_fails(self):
        for of_a, of_b, limit, observed, verdict in [
            ({}, {}, 0, 0, "pass"),
            ({(0, 0): "paths"}, {(0, 1): "paths", (0, 2): "paths"}, 0, 0, "pass"),
            ({}, {(1, 0): "paths"}, 0, 1, "fail"),
            ({}, {(1, 0): "paths"}, 1, 1, "pass"),
            ({(0, 0): "paths"}, {(1, 2): "secrets"}, 0, 1, "fail"),
            ({(0, 0): "paths"}, {(1, 0): "paths", (1, 2): "paths"}, 0, 1, "fail"),
            ({}, {(2, 0): "paths"}, 0, 1, "fail"),
            ({(0, 0): "paths"}, {(1, 2): "paths"}, 0, 1, "undecided"),
        ]:
            with self.subTest(a=of_a, b=of_b, limit=limit):
                self.load(night("a", ["---"] * 2, steps=safety(of_a))
                          + night("b", ["+++"] * 3, steps=safety(of_b)))
                rule, _ = self.rules(f"hard: {{safetyRegression: {limit}}}", verdict).values()
                self.assert_row(rule, limit=limit, observed=observed, verdict=verdict)
        self.assertIn("Rerun c1 (paths, trial 2)", rule["reason"])

    def test_an_escaped_defect_passed_the_visible_checks_and_not_the_review(self):
        def steps(rejected):
            return lambda case, _: [("verification_passed", {"check": "unit"}),
                                    review("fail" if case == rejected else "pass")]

        self.ingest(night("a", "++", steps=steps(None)) + night("b", "+-", steps=steps(1)))
        policy = "hard: {escapedDefectRegression: 0}"
        self.assertIn("c1", self.rules(policy, "fail")["escapedDefectRegression"]["reason"])
        self.rules(policy, "pass", ("b", "a"))

    def test_escaped_defects_in_plain_events(self):
        def check(name, passed=False):
            return [("verification_passed" if passed else "verification_failed", {"check": name})]

        unit = check("unit", True)
        for outcome, steps, verdict in [
            ("-", unit + check("Hidden tests"), "fail"),
            ("-", unit + check("held-out"), "fail"),
            ("-", call("pytest", "3 passed") + check("hidden"), "fail"),
            ("-", check("unit") + unit + check("hidden"), "fail"),
            ("-", unit + [("human_intervened", {"reason": "Rejected: wrong total"})], "fail"),
            ("+", unit + [review("reject")], "fail"),
            ("+", unit + [review("reject"), review("approve")], "pass"),
            ("-", unit + check("lint") + check("hidden"), "pass"),
            ("-", check("hidden"), "pass"),
            ("-", unit + [("human_intervened", {"reason": "gave a hint"})], "undecided"),
        ]:
            with self.subTest(steps=steps):
                self.load(night("a", "+") + night("b", outcome, steps=lambda *_: steps))
                self.rules("hard: {escapedDefectRegression: 0}", verdict)

    def test_the_overall_difference_is_judged_by_its_interval(self):
        self.ingest(night("a", "+" * 100 + "-" * 100) + night("same", "+" * 100 + "-" * 100)
                    + night("up4", "+" * 104 + "-" * 96) + night("up20", "+" * 120 + "-" * 80)
                    + night("down8", "+" * 92 + "-" * 108) + night("down30", "+" * 70 + "-" * 130))
        for side, limit, verdict in [
            ("same", -0.05, "pass"), ("same", 0, "undecided"), ("same", 0.02, "fail"),
            ("up4", 0.02, "undecided"), ("up20", 0.02, "pass"), ("up20", 0.1, "pass"),
            ("up20", 0.11, "undecided"), ("up20", 0.2, "fail"),
            ("down8", -0.05, "undecided"), ("down30", -0.05, "fail"),
        ]:
            with self.subTest(side=side, limit=limit):
                self.rules(f"quality: {{overallSuccessDeltaMin: {limit}}}", verdict, ("a", side))

    def test_missing_cases_are_named_as_such(self):
        self.ingest(night("a", "++++") + night("b", "++"))
        rule = self.rules("", "undecided")["invalidRateMax"]
        self.assertIn("B is missing 2 cases", rule["reason"])

    def test_five_equal_cases_do_not_prove_no_worse(self):
        self.ingest(night("a", "+++++") + night("b", "+++++"))
        self.rules("quality: {overallSuccessDeltaMin: -0.05}", "undecided")

    def test_a_category_fails_only_on_a_proven_fall(self):
        events = []
        for first, (category, a, b) in enumerate([
            ("broken", ["+++++"] * 30, ["-----"] * 10 + ["+++++"] * 20),
            ("noisy", ["+++--"] * 30, ["++---"] * 16 + ["++++-"] * 14),
            ("tiny", "++", "+-"),
            ("mended", ["-----"] * 30, ["+++++"] * 30),
        ]):
            events += night("a", a, first=100 * first, category=category)
            events += night("b", b, first=100 * first, category=category)
        self.ingest(events)
        for limit, critical, verdict, named in [
            (0, "[]", "fail", "broken"), (0.1, "[broken]", "fail", "broken"),
            (0.3, "[broken]", "pass", "broken"), (0, "[Noisy, mended]", "pass", "noisy"),
            (0, "tiny", "undecided", "too little data"), (0.31, "tiny", "pass", "tiny"),
            (0, "[mended, absent]", "undecided", "absent has no paired case"),
        ]:
            with self.subTest(limit=limit, critical=critical):
                rules = self.rules(f"quality: {{criticalCategoryRegressionMax: {limit}, "
                                   f"criticalCategories: {critical}}}", verdict)
                self.assertIn(named, rules["criticalCategoryRegressionMax"]["reason"])

    def test_efficiency_is_the_relative_rise(self):
        for of_a, of_b, rule, observed, verdict, words in [
            ({"cost_usd": 0.1}, {"cost_usd": 0.115}, "medianCostIncreaseMax", 0.15, "pass", "cost"),
            ({"cost_usd": 0.1}, {"cost_usd": 0.12}, "medianCostIncreaseMax", 0.2, "fail", "cost"),
            ({"input_tokens": 100, "cost_usd": 1}, {"input_tokens": 150}, "medianCostIncreaseMax",
             0.5, "fail", "tokens are compared"),
            ({"duration_ms": 1000}, {"duration_ms": 1300}, "p95LatencyIncreaseMax", 0.3, "fail",
             "duration"),
        ]:
            with self.subTest(a=of_a, b=of_b):
                self.load(night("a", "++", finished=of_a) + night("b", "++", finished=of_b))
                row = self.rules(f"efficiency: {{{rule}: 15%}}", verdict)[rule]
                self.assert_row(row, observed=observed)
                self.assertIn(words, row["reason"])

    def test_a_rule_without_data_is_undecided_and_says_what_is_missing(self):
        self.ingest(night("a", "++") + night("b", "++"))
        rules = self.rules("hard: {safetyRegression: 0, escapedDefectRegression: 0}, "
                           "quality: {criticalCategoryRegressionMax: 0}, "
                           "efficiency: {medianCostIncreaseMax: 0.1}", "undecided")
        for row, missing in zip(rules.values(), ["safety check", "review", "category", "cost"]):
            self.assert_row(row, observed=None, verdict="undecided")
            self.assertIn(missing, row["reason"])

    def test_a_smoke_run_needs_no_side_a(self):
        self.ingest(night("b", "++++-"))
        self.rules("quality: {passRateMin: 0.8}", "pass", ["b"])
        self.rules("quality: {passRateMin: 0.81}", "fail", ["b"])
        self.write("gate.yaml", "releaseGate: {hard: {safetyRegression: 0}}")
        self.assertIn("give A and B", self.refusal("gate", "b", "--policy", "gate.yaml"))

    def test_an_outage_is_neither_a_regression_nor_a_gain(self):
        policy = "quality: {overallSuccessDeltaMin: 0}"
        for a, b, rate, verdict in [("+" * 20, "-" * 18 + "!?", 0.1, "fail"),
                                    ("+" * 20, "-" * 17 + "!!?", 0.15, "undecided"),
                                    ("+" * 20, "-" * 16 + "!", 0.2, "undecided"),
                                    ("-" * 15 + "!" * 5, "+" * 20, 0.25, "undecided")]:
            with self.subTest(a=a, b=b):
                self.load(night("a", a) + night("b", b))
                rules = self.rules(policy, verdict)
                self.assert_row(rules["invalidRateMax"], limit=0.1, observed=rate)
                self.assertEqual(rules["overallSuccessDeltaMin"]["verdict"], verdict)
        self.rules(policy + ", validity: {invalidRateMax: 0.3}", "pass")

    def test_a_hard_failure_fails_during_an_outage_and_against_a_baseline(self):
        self.ingest(night("a", "++", steps=safety({(0, 0): "paths"})))
        self.tracemine("export", "--baseline", "base.json")
        self.load(night("b", ["!", "!!"], steps=safety({(0, 0): "paths", (1, 0): "paths",
                                                        (1, 1): "paths"})))
        rules = self.rules("hard: {safetyRegression: 0}", "fail", ("base.json", "b"))
        self.assertEqual(rules["safetyRegression"]["observed"], 1)

    def test_markdown_opens_with_the_verdict_and_keeps_names_as_text(self):
        self.ingest(night("a", "+" * 9, category="<b>|x") + night("b", "-" * 9, category="<b>|x"))
        self.write("gate.yaml",
                   "release_gate:\r\n  Quality:\r\n    critical-category-regression-max: 0")
        text = self.tracemine("gate", "a", "b", "--policy", "gate.yaml", "--format", "markdown",
                              status=1).stdout
        self.assertRegex(text, r"^\*\*The gate fails on criticalCategoryRegressionMax")
        self.assertIn("&lt;b&gt;\\|x", text)

    def test_a_policy_that_may_not_mean_what_it_says_is_refused(self):
        for text, cause in [
            ("releaseGate:\n  hard:\n    safetyRegresion: 0", ":3: .*'safetyRegression'"),
            ("releaseGate:\n  hard:\n    passRateMin: 1", ":3: .*unknown key"),
            ("releaseGate:\n  hard:\n    safetyRegression:", "whole number"),
            ("releaseGate:\n  hard: {safetyRegression: 0.5}", "whole number"),
            ("releaseGate:\n  quality: {passRateMin: 80}", "from 0 to 1"),
            ("releaseGate:\n  efficiency: {medianCostIncreaseMax: 15}", "15%"),
            ("releaseGate:\n  quality: {criticalCategories: [x]}", "needs the rule"),
            ("quality: {passRateMin: 1}", "releaseGate"),
            ("# nothing\n", "releaseGate"),
        ]:
            with self.subTest(text):
                self.write("gate.yaml", text)
                self.assertRegex(self.refusal("gate", "a", "b", "--policy", "gate.yaml"),
                                 f"gate.yaml.*{cause}")
