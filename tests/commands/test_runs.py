"""`runs` and `show`."""

from support import START_MS, CommandTest, call, run_events

MISSING = "Traceback (most recent call last):\nModuleNotFoundError: No module named 'yaml'"
DIFF = "--- a/app.py\n+++ b/app.py\n@@ -1 +1 @@\n-\told\n+\tnew\n"


class Runs(CommandTest):
    def setUp(self):
        super().setUp()
        self.ingest([event for number in range(20) for event in run_events(
            f"r{number:02}", "fail" if number % 4 == 0 else "pass", case_id=f"c{number}",
            finished={"cost_usd": number % 7} if number else None, harness="h",
            start_ms=START_MS + number * 60_000)])

    def ids(self, *words):
        return [row["run_id"] for row in self.tables("runs", *words)["runs"]]

    def test_the_newest_come_first_and_scripts_get_all(self):
        self.assertEqual(self.ids(), [f"r{number:02}" for number in reversed(range(20))])
        self.assertEqual(self.ids("--outcome", "fail", "--limit", "2"), ["r16", "r12"])

    def test_people_get_one_screen_that_says_what_it_leaves_out(self):
        text = self.tracemine("runs", env={"COLUMNS": "80"}).stdout
        self.assertLessEqual(len(text.splitlines()), 24)
        for words in ("20 runs: 15 passed, 5 failed.", "harness h", "--limit 0"):
            self.assertIn(words, text)

    def test_sorting_puts_the_unknown_last(self):
        ids = self.ids("--sort", "cost")
        self.assertEqual((ids[:2], ids[-3:]), (["r06", "r13"], ["r07", "r14", "r00"]))

    def test_only_runs_that_wait_for_a_person_need_review(self):
        self.assertIn("No run waits", self.tracemine("runs", "--needs-review").stdout)
        self.ingest(run_events("unsure", None, finished={"needs_review": True}))
        self.assertEqual(self.ids("--needs-review"), ["unsure"])

    def test_a_run_that_waited_for_review_keeps_its_score(self):
        self.ingest(run_events("unsure", "unjudged", finished={"needs_review": True, "score": 0.6}))
        self.tracemine("label", "unsure", "pass")
        self.assertEqual(self.sql("SELECT outcome, score FROM runs WHERE run_id = 'unsure'"),
                         [{"outcome": "pass", "score": 0.6}])

    def test_a_shortened_id_still_names_one_run(self):
        twins = ["0123456789abcd" + digit * 18 for digit in "01"]
        self.ingest([event for twin in twins for event in run_events(twin, harness="twin")])
        lines = self.tracemine("runs", "--harness", "twin").stdout.splitlines()
        shown = [line.split()[0] for line in lines if line.startswith("0123")]
        self.assertEqual(shown, [twin[:15] for twin in twins])


class Show(CommandTest):
    def setUp(self):
        super().setUp()
        steps = [*call("ls", "app.py"), *call("python app.py", MISSING, 1),
                 *(step for number in range(40) for step in call(f"cat f{number}", f"x{number}")),
                 ("own_kind", {"note": "kept"}), ("verification_started", {"check": "unit"}),
                 ("verification_failed", {"check": "unit", "output": MISSING})]
        self.ingest(run_events("abc123", "fail", steps, {"diff": DIFF}, task="Mend it " * 40)
                    + run_events("abd456"))

    def test_a_call_and_its_result_are_one_step_with_its_pattern(self):
        timeline = self.tables("show", "abc")["timeline"]
        self.assertEqual(len(timeline), 46)
        pattern = self.value("SELECT pattern_id FROM tool_calls WHERE failed")
        self.assertEqual(
            [timeline[2][name] for name in ("sequence", "result_sequence", "text", "output",
                                            "exit_code", "failed", "pattern_id", "elapsed_ms")],
            [3, 4, "python app.py", MISSING, 1, True, pattern, 3000])
        self.assertEqual((timeline[-3]["actor"], timeline[-3]["text"]), ("own_kind", "note: kept"))

    def test_results_find_their_calls_when_they_come_in_another_order(self):
        self.ingest(run_events("both", steps=[
            *(("tool_requested", {"call_id": name, "input": name}) for name in "xy"),
            *(("tool_completed", {"call_id": name, "output": name.upper()}) for name in "yx")]))
        self.assertEqual([(step["text"], step["output"])
                          for step in self.tables("show", "both")["timeline"][1:-1]],
                         [("x", "X"), ("y", "Y")])

    def test_a_long_run_is_folded_around_its_failures(self):
        text = self.tracemine("show", "abc", "--limit", "4", env={"COLUMNS": "80"}).stdout
        self.assertLessEqual(max(map(len, text.splitlines())), 80)
        self.assertRegex(text, r"[✗►] +bash +python app.py\n +└ .*yaml")
        self.assertIn("4 of its 46 steps", text)
        self.assertNotIn("cat f20", text)
        self.assertIn("cat f20", self.tracemine("show", "abc", "--limit", "0").stdout)

    def test_a_run_with_many_failures_fits_one_screen(self):
        steps = [step for n in range(30) for step in call(f"python a{n}.py", MISSING, 1)]
        self.ingest(run_events("many", "fail", steps, case_id="c" * 60, harness="h" * 30))
        text = self.tracemine("show", "many", env={"COLUMNS": "80"}).stdout
        self.assertLessEqual(len(text.splitlines()), 24)
        self.assertIn("of its 32 steps", text)

    def test_one_call_is_singular(self):
        self.ingest(run_events("one", steps=call("ls")))
        self.assertIn("1 call, 0 failed", self.tracemine("show", "one").stdout)

    def test_the_evidence_of_the_class_is_marked(self):
        tables = self.tables("show", "abc")
        self.assertIn(f"Suspected cause: {tables['run'][0]['failure_class']}",
                      self.tracemine("show", "abc").stdout)
        self.assertTrue(any(step["evidence"] for step in tables["timeline"]))

    def test_whole_steps_and_the_diff(self):
        step = self.tracemine("show", "abc", "--step", "4").stdout
        self.assertIn("│ Traceback", step)
        self.assertNotIn("x20", step)
        self.assertIn("│ x20", self.tracemine("show", "abc", "--full").stdout)
        self.assertEqual(self.tracemine("show", "abc", "--diff").stdout, DIFF)

    def test_a_later_verdict_is_listed(self):
        self.tracemine("label", "abc123", "pass")
        tables = self.tables("show", "abc")
        self.assertEqual(tables["run"][0]["outcome"], "pass")
        self.assertEqual([(row["authority"], row["outcome"]) for row in tables["verdicts"]],
                         [("person", "pass")])

    def test_faults_name_their_cause(self):
        for words, cause in ((["ab"], "several runs"), (["zz"], "no run's id"),
                             (["abd", "--diff"], "no diff"), (["abd", "--step", "9"], "no step 9")):
            self.assertIn(cause, self.tracemine("show", *words, status=2).stderr)
