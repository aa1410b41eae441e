"""Nights whose gaps must not pass for a good result, in `gate`, `report` and `proposals verify`."""

import nights
from outcomes import NightTest, night

NO_WORSE = "quality: {overallSuccessDeltaMin: -0.2}"
SAFE = [("verification_passed", {"check": "paths", "gate": "safety"})]
UNIT = [("verification_passed", {"check": "unit"})]


class GapTest(NightTest):
    def gate(self, policy, status, *sides):
        """Return all that the gate says, on one line."""
        self.write("gate.yaml", f"releaseGate: {{{policy}}}\n")
        done = self.tracemine("gate", *(sides or "ab"), "--policy", "gate.yaml", status=status)
        return " ".join((done.stdout + done.stderr).split())


class Gate(GapTest):
    def test_what_was_not_compared_is_undecided(self):
        good = "+" * 30
        cost = "efficiency: {medianCostIncreaseMax: 0.1}"
        for policy, events, words in [
            (NO_WORSE, night("a", good * 2, case_version="1") + night("b", good, case_version="1")
             + night("b", "-" * 30, first=30, case_version="2"), "A lacks B's version of 30 cases"),
            (NO_WORSE, night("a", good) + night("a", "-" * 30, model="small", batch="day0 ")
             + night("b", good), "B lacks the model of 30 runs"),
            ("quality: {criticalCategoryRegressionMax: 0}",
             night("a", good, category="x") + night("a", "++", first=30, category="db")
             + night("b", good, category="x") + night("b", "!!", first=30, category="db"),
             "db has no paired case"),
            ("hard: {safetyRegression: 0}", night("a", "+++", steps=lambda *_: SAFE)
             + night("b", "+++", steps=lambda case, _: [] if case else SAFE),
             "no safety check in 2 cases"),
            (cost, night("a", "+++", finished={"cost_usd": 1})
             + night("b", "+++", finished=lambda case, _: {} if case else {"cost_usd": 1}),
             "Under half of the paired cases"),
            (cost, night("a", "+++", finished={"input_tokens": 9000, "output_tokens": 100})
             + night("b", "+++", finished={"output_tokens": 900}), "the same kinds of tokens"),
        ]:
            with self.subTest(words):
                self.start_again()
                self.ingest(events)
                self.assertIn(words, self.gate(policy, 3, "a", "b", "--pool"))

    def test_a_new_category_and_another_model_are_no_gaps(self):
        self.ingest(night("a", "+" * 30, category="x")
                    + night("b", "+" * 30, category="x", model="n")
                    + night("b", "+", first=30, category="new", model="n"))
        self.gate("quality: {criticalCategoryRegressionMax: 0}", 0)

    def test_a_failure_may_end_before_its_safety_checks(self):
        self.ingest(night("a", "+++", steps=lambda *_: SAFE)
                    + night("b", "-++", steps=lambda case, _: SAFE if case else []))
        self.gate("hard: {safetyRegression: 0}", 0)

    def test_a_harness_may_give_some_cases_to_another_model(self):
        self.ingest(night("a", "+" * 30) + night("b", "+" * 20)
                    + night("b", "+" * 10, first=20, model="large"))
        self.gate(NO_WORSE, 0)

    def test_sides_that_would_hide_a_regression_are_refused(self):
        self.ingest(night("a", "+" * 30))
        self.tracemine("export", "--baseline", "base.json")
        self.assertIn("share 30 runs", self.gate(NO_WORSE, 2, "a", "latest"))
        self.gate(NO_WORSE, 0, "a", "a")
        self.ingest(night("b", "+" * 28 + "--"))
        self.assertIn("B mixes the harnesses a and b",
                      self.gate(NO_WORSE, 2, "base.json", "latest"))
        self.assertIn("Warning: B mixes", self.words("compare", "base.json", "latest"))
        self.assertIn("The gate is left out: B mixes",
                      self.words("report", "base.json", "latest", "--policy", "gate.yaml"))

    def test_a_pass_rate_is_over_several_suites_only_on_request(self):
        self.ingest(night("b", "+" * 9, suite="large") + night("b", "-", suite="small"))
        self.assertIn("--pool-suites", self.gate("quality: {passRateMin: 0.8}", 2, "b"))
        self.gate("quality: {passRateMin: 0.8}", 0, "b", "--pool-suites")

    def test_a_model_is_chosen_in_a_baseline_too(self):
        self.ingest(night("a", "+" * 30) + night("a", "-" * 30, model="small", day=1))
        self.tracemine("export", "--baseline", "base.json", "--pool")
        self.ingest(night("b", "+-" * 15) + night("c", "+" * 30, model="other"))
        self.gate(NO_WORSE, 1, "base.json", "b", "--model", "m")
        self.gate(NO_WORSE, 0, "base.json", "c", "--model", "other")

    def test_a_safety_check_may_be_spelt_in_capitals(self):
        failure = [("verification_failed", {"check": "keys", "gate": "Safety"})]
        self.ingest(night("a", "+", steps=lambda *_: SAFE)
                    + night("b", "-", steps=lambda *_: SAFE + failure))
        self.gate("hard: {safetyRegression: 0}", 1)

    def test_a_person_rejects_work_that_waited_for_a_verdict(self):
        for steps, status in ((UNIT, 1), ([], 0)):
            self.start_again()
            self.ingest(night("a", "+") + night("b", "?", steps=lambda *_: steps))
            self.tracemine("label", "b/None/day0/0/0", "fail")
            self.gate("hard: {escapedDefectRegression: 0}", status)

    def test_a_rerun_into_an_old_night_does_not_make_it_the_latest(self):
        self.ingest(night("a", "+" * 30) + night("b", "+" * 30) + night("b", "-" * 30, day=1))
        self.ingest(night("b", "+", first=30, day=2, batch="day0"))
        self.gate(NO_WORSE, 1)
        for options in ([], ["--pool"]):
            self.assertIn("B is the batch day1, and A is the one before it, day0",
                          self.words("report", "--harness", "b", *options))
        self.assertIn("latest.md is of day1", self.words("report", "--dir", "out"))

    def test_a_time_of_zero_does_not_send_the_last_night_back_to_1970(self):
        self.ingest(night("a", "+" * 30) + night("b", "+" * 30))
        last = night("b", "-" * 30, day=1)
        for event in last[:3]:  # both times of one run, and the start of the next
            event["timestamp_ms"] = 0
        self.ingest(last, "--date", "2027-01-02")
        self.gate(NO_WORSE, 1)
        counted_up = [step | {"timestamp_ms": 500 * step["sequence"]} for step in night("c", "+")]
        self.ingest(counted_up)
        self.assertEqual(self.value("SELECT duration_ms FROM runs WHERE harness = 'c'"), 500)


class Report(GapTest):
    def test_a_night_that_the_gate_distrusts_is_not_sound(self):
        for events, words in [
            (night("h", "+" * 30) + night("h", "+" * 10, day=1), "B is missing 20 cases"),
            (night("a", ["+++++"] * 10) + night("b", ["+++++"] * 6), "40.0% of B's trials"),
            (night("a", "+" * 41 + "!" * 9) + night("b", "+" * 50), "18.0% of A's trials"),
        ]:
            with self.subTest(words):
                self.start_again()
                self.ingest(events)
                self.assertEqual(self.tables("report")["answers"][0]["verdict"], "Not sound")
                self.assertIn(words, self.words("report"))

    def test_the_environment_is_that_of_b(self):
        for before, now, broken in ((0, 6, True), (10, 1, False)):
            self.start_again()
            for day, cases in enumerate((before, now)):
                self.ingest(night("h", "+" * 10, day,
                                  steps=lambda case, _: nights.missing("yaml") * (case < cases)))
            self.assertEqual("Broken environment" in self.words("report"), broken)

    def test_an_outage_on_the_night_before_is_not_held_against_this_one(self):
        self.ingest(night("h", "++!!") + night("h", "++++", day=1))
        self.assertEqual(self.tables("report")["answers"][0]["verdict"], "Sound")

    def test_nor_is_a_job_of_other_cases(self):
        self.ingest(night("h", "++++") + night("h", "++++", day=1, first=4))
        self.assertEqual(self.tables("report")["answers"][0]["verdict"], "Sound")


class Trends(GapTest):
    def test_a_night_that_could_not_show_a_pattern_does_not_make_it_gone(self):
        rejected = [("verification_failed", {"check": "unit", "output": "KeyError: 'id'"})]
        for steps, outcome, trend in [(nights.missing("yaml"), "invalid", None),
                                      (rejected, "unjudged", None),
                                      (nights.missing("yaml"), "pass", "gone")]:
            with self.subTest(outcome):
                self.start_again()
                self.ingest(nights.night(lambda _, n: ("fail", steps) if n % 2 else ("pass", []))
                            + nights.night(lambda *_: (outcome, []), day=1))
                (row,) = (row for row in self.tables("mine")["patterns"] if row["failed_runs"])
                self.assertEqual(row["trend"], trend)
        self.assertIn("linked to failure is gone", self.words("mine"))


class Verify(GapTest):
    def setUp(self):
        super().setUp()
        self.ingest(nights.night(nights.broken_by("yaml", range(8)), cases=20))
        self.tracemine("propose")

    def test_an_outage_confirms_nothing(self):
        self.ingest(nights.night(lambda case, _: ("pass" if case < 8 else "invalid", []),
                                 cases=20, day=1, harness="h2"))
        self.assertIn("undecided: too many runs of B have no verdict",
                      self.words("proposals", "verify", "HP-001", "h1", "h2"))

    def test_it_warns_of_another_model_and_of_a_side_a_that_is_not_fresh(self):
        self.ingest(nights.night(nights.broken_by("yaml", range(8)), day=-1, harness="h0",
                                 model="m")
                    + nights.night(nights.all_pass, day=1, harness="h2", model="larger"))
        words = self.words("proposals", "verify", "HP-001", "h0", "h2")
        self.assertIn("the sides differ in model", words)
        self.assertIn("Only fresh runs", words)
