"""Ranking, history, the closer looks, labels and `diff`."""

import random

from model_server import ModelServer
from nights import all_pass, broken_by, missing, night, review
from support import CommandTest, call, run_events

YAML = "Missing Python module: yaml"


class MiningTest(CommandTest):
    def patterns(self, *options):
        return {row["title"]: row
                for row in self.tables("mine", "--limit", "0", *options)["patterns"]}


class Ranking(MiningTest):
    def test_a_cause_is_strong_with_its_excess_failures(self):
        self.ingest(night(broken_by("yaml")))
        row = self.patterns()[YAML]
        self.assertEqual([row[name] for name in ("kind", "class", "link", "runs", "failed_runs",
                                                 "cases", "wasted_calls", "excess_failures")],
                         ["error", "tool_gap", "strong", 16, 16, 8, 16, 16])
        self.assertLess(row["q_value"], 0.001)
        self.assertTrue(0 < row["excess_low"] < 16 <= row["excess_high"])

    def test_errors_of_long_runs_and_of_hard_cases_are_not_blamed(self):
        draw = random.Random(1).random
        events = []
        for case in range(80):
            for trial in range(6):
                hard, caused = case % 2, draw() < 0.15
                failed = draw() < 0.15 + 0.4 * hard + 0.4 * caused
                steps = missing("cause") if caused else []
                for number in range(int((8 + 8 * draw()) * (2 if failed else 1))):
                    slip = "anywhere" if draw() < 0.05 else "hard" if draw() < 0.1 * hard else None
                    steps = steps + (missing(slip) if slip else call(f"make t{number}"))
                events += run_events(f"{case}-{trial}", "fail" if failed else "pass", steps,
                                     case_id=str(case))
        self.ingest(events)
        rows = [row for row in self.patterns().values() if row["kind"] == "error"]
        self.assertEqual({row["title"].split()[-1]: row["link"] for row in rows},
                         {"cause": "strong", "anywhere": "none", "hard": "none"})
        self.assertEqual(min(rows, key=lambda row: row["failed_runs"]), rows[0])

    def test_trials_of_different_harnesses_are_not_compared(self):
        self.ingest(night(lambda *_: ("fail", missing("yaml")), harness="weak")
                    + night(all_pass, harness="good"))
        self.assertEqual(self.patterns()[YAML]["link"], "none")

    def test_with_one_trial_a_case_a_link_is_at_most_weak(self):
        self.ingest(night(lambda case, _: ("fail", missing("yaml")) if case % 2 else ("pass", []),
                          cases=20, trials=1))
        row = self.patterns()[YAML]
        self.assertEqual((row["link"], row["q_value"]), ("weak", None))
        self.assertIn("no case has both", self.tracemine("mine").stdout)

    def test_without_verdicts_patterns_rank_by_wasted_calls_and_roll_up(self):
        self.ingest(night(lambda case, _: (None, missing("yaml") if case else
                                           missing("numpy") + call("ls") + missing("numpy")),
                          cases=3, trials=2))
        tables = self.tables("mine")
        self.assertEqual([(row["runs"], row["wasted_calls"], row["excess_failures"])
                          for row in tables["patterns"]], [(4, 4, None), (2, 4, None)])
        (family,) = tables["families"]
        self.assertEqual([family[name] for name in ("title", "patterns", "runs", "cases",
                                                    "wasted_calls")],
                         ["Missing Python module", 2, 6, 3, 8])
        self.assertTrue(self.tracemine("mine").stdout.startswith("Fix the environment first: 6 of"))

    def test_verdicts_outages_and_classes_are_counted(self):
        rejected = [("verification_failed", {"check": "a", "output": "AssertionError: no total"})]
        endings = [("fail", rejected), ("fail", []), ("invalid", [], {"error": "HTTP 429"})]
        self.ingest(night(lambda _, trial: endings[trial], cases=3, trials=3))
        tables = self.tables("mine")
        self.assertEqual([(row["kind"], row["runs"], row["link"]) for row in tables["patterns"]],
                         [("verdict", 3, "none"), ("outage", 3, "none")])
        self.assertEqual({row["class"]: (row["failed_runs"], row["invalid_runs"])
                          for row in tables["classes"]},
                         {"implementation_failure": (3, 0), "unclassified": (3, 0),
                          "infrastructure_failure": (0, 3)})

    def test_every_view_fits_a_terminal_and_works_in_every_format(self):
        self.ingest(night(broken_by("yaml")))
        pattern = self.patterns()[YAML]["pattern_id"]
        for words in (["mine"], ["mine", pattern], ["mine", "--review"], ["mine", "--similar"],
                      ["mine", "--batch", "none"], ["diff", "h1-0-0-1"], ["label"], ["proposals"]):
            with self.subTest(words=words):
                lines = self.tracemine(*words, env={"COLUMNS": "80"}).stdout.splitlines()
                self.assertTrue(0 < len(lines) <= 24 and max(map(len, lines)) <= 80, lines)
                for name in ("json", "csv", "markdown"):
                    self.assertTrue(self.tracemine(*words, "--format", name).stdout)


class History(MiningTest):
    def test_trends_come_from_a_test_and_what_is_gone_sinks(self):
        counts = {"new": (0, 0, 12), "growing": (3, 3, 20), "steady": (10, 8, 13),
                  "gone": (32, 30, 0), "back": (14, 0, 14), "rare": (0, 1, 0)}
        for day in range(3):
            self.ingest(night(lambda case, trial: ("pass", [
                step for name, runs in counts.items() if trial * 8 + case < runs[day]
                for step in missing(name)]), day=day))
        rows = [row for row in self.patterns().values() if row["kind"] == "error"]
        self.assertEqual({row["title"].split()[-1]: row["trend"] for row in rows},
                         {name: name for name in counts} | {"rare": "steady"})
        self.assertEqual(rows[-1]["trend"], "gone")
        history = self.tables("mine", rows[-1]["pattern_id"][:5])["history"]
        self.assertEqual([(row["batch"], row["runs"], row["all_runs"]) for row in history],
                         [("day0", 32, 32), ("day1", 30, 32), ("day2", 0, 32)])

    def test_one_batch_has_its_own_counts_and_its_trend_against_earlier_ones(self):
        self.ingest(night(all_pass) + night(broken_by("yaml"), day=1))
        self.assertEqual(self.tables("mine", "--batch", "latest")["families"][0]["trend"], "new")
        self.ingest(night(broken_by("yaml"), day=2))
        row = self.patterns("--batch", "day1")[YAML]
        self.assertEqual((row["runs"], row["trend"]), (16, "new"))
        history = self.tables("mine", row["pattern_id"], "--batch", "latest")["history"]
        self.assertEqual([batch["runs"] for batch in history], [0, 16, 16])

    def test_ignoring_every_pattern_does_not_read_as_finding_none(self):
        self.ingest(run_events("r", steps=missing("yaml")))
        self.tracemine("label", self.patterns()[YAML]["pattern_id"], "--ignore")
        self.assertIn("Every pattern is ignored.", self.tracemine("mine").stdout)

    def test_a_later_batch_of_other_cases_does_not_make_a_pattern_gone(self):
        self.ingest(night(broken_by("yaml"), suite="a") + night(all_pass, day=1, suite="b"))
        self.assertIsNone(self.patterns()[YAML]["trend"])

    def test_compare_lists_the_patterns_that_differ(self):
        def with_noise(trial_of):
            return lambda case, trial: (trial_of(case, trial)[0], trial_of(case, trial)[1]
                                        + (missing("noise") if trial == 0 else []))

        self.ingest(night(with_noise(broken_by("yaml")))
                    + night(with_noise(all_pass), harness="h2"))
        rows = self.tables("compare", "h1", "h2")["patterns"]
        self.assertEqual([(row["title"], row["a_rate"], row["b_rate"]) for row in rows],
                         [(YAML, 0.5, 0)])


class CloserLooks(MiningTest):
    def test_a_pattern_shows_its_cases_and_quotes(self):
        self.ingest(night(broken_by("yaml", cases=(2, 5))))
        for name in (self.patterns()[YAML]["pattern_id"].upper(), "missing python module"):
            tables = self.tables("mine", name)
            self.assertEqual([(row["case_id"], row["failed_runs"], row["other_runs"])
                              for row in tables["cases"]], [("c2", 2, 2), ("c5", 2, 2)])
            example = tables["examples"][0]
            self.assertEqual((example["sequence"], example["call"], example["quote"]),
                             (2, "python a.py", "ModuleNotFoundError: No module named 'yaml'"))
        self.assertIn("no pattern's id", self.tracemine("mine", "zz", status=2).stderr)

    def test_the_review_lists_what_to_clean_up(self):
        def trial_of(case, trial):
            failed = case == 0 or (case == 1 and trial == 0)
            return "fail" if failed else "pass", [
                ("context_loaded", {"name": "AGENTS.md"}),
                ("policy_denied", {"rule": "no-push"}),
                ("verification_passed", {"check": "lint", "duration_ms": 9000 + trial}),
                ("verification_started", {"check": "unit"}),
                (f"verification_{'failed' if failed else 'passed'}", {"check": "unit"}),
            ], {"cost_usd": 0.5}

        self.ingest(night(trial_of, cases=3, trials=3, guides=["AGENTS.md", "db.md"],
                          policy_rules=["no-push", "no-curl"]))
        tables = self.tables("mine", "--review")

        def column(table, *names):
            return [tuple(row[name] for name in names) for row in tables[table]]

        self.assertEqual(column("classes", "class", "runs", "cost_usd"), [("policy_gap", 4, 2)])
        self.assertEqual(column("slow_checks", "check", "median_ms"),
                         [("lint", 9001), ("unit", 1000)])
        self.assertEqual(column("idle_checks", "check", "runs"), [("lint", 9)])
        self.assertEqual(column("idle_rules", "kind", "name"),
                         [("guide", "db.md"), ("policy rule", "no-curl")])
        self.assertEqual(column("flaky_cases", "case_id"), [("c1",)])
        self.assertEqual(column("unpassed_cases", "case_id", "failed"), [("c0", 3)])

    def test_findings_that_say_the_same_are_grouped_until_a_person_confirms(self):
        fixes = ["Add a migration for the new column", "The new columns need migrations",
                 "Close the socket when the request fails"]
        self.ingest(night(lambda case, _: ("fail", review([{"required_fix": fixes[case]}])),
                          cases=3, trials=1))
        rows = self.tables("mine", "--similar")["similar"]
        self.assertEqual({row["title"] for row in rows}, {f"Finding: {fix}" for fix in fixes[:2]})
        self.tracemine("label", *(row["pattern_id"] for row in rows), "--family", "No migration")
        self.assertEqual(self.tables("mine", "--similar")["similar"], [])
        self.assertEqual(self.tables("mine")["families"][0]["title"], "No migration")

    def test_with_embeddings_configured_they_say_what_is_alike(self):
        vectors = {"Close the socket": [1, 0], "Release the connection": [0.99, 0.1],
                   "Close the ticket": [0, 1]}
        fixes = list(vectors)
        self.ingest(night(lambda case, _: ("fail", review([fixes[case]])), cases=3, trials=1))
        server = ModelServer(self, lambda request: [vectors[t] for t in request.body["input"]])
        self.write("tracemine.yaml", f"models:\n  embeddings: {{url: '{server.url}', model: m}}\n")
        self.tracemine("mine")
        self.assertEqual(server.requests, [])
        self.assertEqual({row["title"] for row in self.tables("mine", "--similar")["similar"]},
                         {f"Finding: {fix}" for fix in fixes[:2]})

    def test_diff_finds_a_passing_trial_and_where_the_runs_part(self):
        start = call("ls /tmp/ws-1/src") + call("cat a.py")
        self.ingest(
            run_events("bad", "fail", start + missing("yaml") + call("git diff"), case_id="c",
                       harness="h")
            + run_events("far", "pass", start, case_id="c", harness="other")
            + run_events("good", "pass", call("ls /tmp/ws-2/src") + call("cat a.py")
                         + call("pip install pyyaml") + call("python a.py") + call("git diff"),
                         case_id="c", harness="h")
            + run_events("alone", "fail", start, case_id="d"))
        tables = self.tables("diff", "bad")
        (summary,) = tables["summary"]
        self.assertEqual((summary["b_run_id"], summary["same_calls"], summary["a_sequence"]),
                         ("good", 2, 5))
        self.assertEqual([row["change"] for row in tables["steps"]],
                         ["same", "same", "b_only", "other_result", "same"])
        self.assertEqual([(row["side"], row["title"]) for row in tables["patterns"]], [("A", YAML)])
        self.assertIn("never part", self.tracemine("diff", "far", "alone").stdout)
        self.assertIn("name a second run", self.tracemine("diff", "alone", status=2).stderr)


class Labels(MiningTest):
    def setUp(self):
        super().setUp()
        self.ingest(night(broken_by("yaml")))
        self.pattern = self.patterns()[YAML]["pattern_id"]

    def classes(self):
        counted = {row["class"]: row["failed_runs"] for row in self.tables("mine")["classes"]}
        rows = self.sql("SELECT failure_class, count(*) AS runs FROM runs "
                        "WHERE failure_class NOT NULL GROUP BY 1")
        self.assertEqual(counted, {row["failure_class"]: row["runs"] for row in rows})
        return counted

    def test_a_runs_label_wins_over_a_patterns_and_both_over_the_rules(self):
        self.tracemine("label", "h1-0-0-1", "judge_error", "context-rot")
        self.tracemine("label", self.pattern[:6], "context_gap")
        self.tracemine("reindex")
        self.assertEqual(self.classes(), {"context_gap": 15, "judge_error": 1})
        self.assertEqual(self.value("SELECT max(second_class) FROM runs"), "context_rot")
        self.assertEqual(self.value("SELECT class FROM patterns"), "context_gap")
        self.assertEqual(self.patterns()[YAML]["class"], "context_gap")
        self.tracemine("label", self.pattern, "h1-0-0-1", "--clear")
        self.assertEqual(self.classes(), {"tool_gap": 16})

    def test_an_ignored_pattern_is_neither_ranked_nor_proposed(self):
        self.tracemine("label", self.pattern, "--ignore")
        self.assertEqual((self.patterns(), self.tables("propose")["proposals"]), ({}, []))
        self.assertIn("It is ignored", self.tracemine("mine", self.pattern).stdout)
        self.tracemine("label", self.pattern, "--unignore")
        self.assertIn(YAML, self.patterns())

    def test_a_persons_verdict_overrules_the_judge(self):
        self.tracemine("label", "h1-0-0-0", "fail")
        self.tracemine("label", "h1-0-0-1", "pass")
        self.assertEqual(self.classes(), {"tool_gap": 15, "judge_error": 1})

    def test_labels_and_proposals_follow_a_pattern_whose_id_new_rules_change(self):
        self.tracemine("label", self.pattern, "context_gap")
        self.tracemine("propose")
        self.write("tracemine.yaml", "fingerprints:\n  - id: ours\n    family: No library\n"
                                     "    pattern: No module named '(?<subject>\\w+)'\n")
        self.tracemine("reindex")
        (row,) = self.tables("mine", self.pattern)["patterns"]
        self.assertNotEqual(row["pattern_id"], self.pattern)
        self.assertEqual((row["title"], row["class"]), ("No library: yaml", "context_gap"))
        self.assertEqual(self.value("SELECT pattern_id FROM proposals"), row["pattern_id"])
        self.assertEqual([row["proposal_id"] for row in self.tables("propose")["proposals"]],
                         ["HP-001"])

    def test_a_note_is_redacted(self):
        address = "someone" + "@" + "mail.invalid.org"
        (row,) = self.tables("label", self.pattern, "--note", f"ask {address}")["labels"]
        self.assertEqual(row["note"], "ask [REDACTED:email]")

    def test_a_mistake_is_named_and_changes_nothing(self):
        cases = [([self.pattern, "tol_gap"], "did you mean tool_gap"),
                 ([self.pattern], "say what to record"),
                 ([self.pattern, "pass"], "is a pattern"),
                 ([self.pattern, "h1-0-0-1", "--ignore"], "is a run"),
                 (["h1-0", "tool_gap"], "several runs"),
                 (["zz", "tool_gap"], "no run's or pattern's id")]
        for words, message in cases:
            with self.subTest(words=words):
                self.assertIn(message, self.tracemine("label", *words, status=2).stderr)
        self.assertEqual(self.tables("label")["labels"], [])
