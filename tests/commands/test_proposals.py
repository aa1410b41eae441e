"""Writing proposals, deciding on them, and checking what they predicted."""

import yaml
from nights import all_pass, broken_by, missing, night, review
from support import CommandTest, call

AFFECTED, MANY = range(8), range(20)
HAND_WRITTEN = """\
proposalId: HP-017
failurePattern: field-not-in-api
affectedCases: [c0, c1, c2]
rootCause: The agent forgets the API layer.
change: {guide: Change every layer.}
expectedImpact: {successRateDelta: about four points}
"""


class ProposalTest(CommandTest):
    def propose(self, *options):
        """Return the rows, each with what its file says as `body`."""
        rows = self.tables("propose", *options)["proposals"]
        return [row | {"body": yaml.safe_load((self.folder / row["file"]).read_text())}
                for row in rows]

    def status(self, proposal="HP-001"):
        return self.value(f"SELECT status FROM proposals WHERE proposal_id = '{proposal}'")


class Writing(ProposalTest):
    def test_a_proposal_is_filled_from_the_data(self):
        self.ingest(night(broken_by("yaml", AFFECTED), cases=16, harness_version="1.10"))
        (row,) = self.propose()
        body, impact = row["body"], row["body"]["expectedImpact"]
        self.assertEqual(row["file"], "proposals/HP-001.yaml")
        self.assertEqual([body[name] for name in ("proposalId", "failurePattern", "occurrences",
                                                  "affectedCases")],
                         ["HP-001", "missing-python-module-yaml", 16, [f"c{n}" for n in AFFECTED]])
        self.assertIn("install yaml", body["change"]["tool"])
        self.assertIn("yaml", body["rootCause"])
        self.assertEqual(impact["successRateDelta"], 16 / 64)
        self.assertEqual(impact["onAffectedCases"]["successRateDelta"], 16 / 32)
        self.assertTrue(0 < impact["low"] < 0.25 <= impact["high"])
        self.assertEqual((body["risk"]["tokenDeltaPerRun"], body["risk"]["falsePositive"]),
                         (None, None))
        self.assertEqual(body["rollback"]["policyVersion"], "1.10")
        self.assertEqual(len({item["caseId"] for item in body["evidence"]}), 3)
        for item in body["evidence"]:
            self.assertIn(item["quote"], self.value(
                "SELECT payload_json ->> 'output' FROM trace_event "
                f"WHERE run_id = '{item['runId']}' AND sequence = {item['sequence']}"))

    def test_a_sensors_risk_is_the_share_of_passes_that_it_would_stop(self):
        self.ingest(night(lambda _, trial: ("pass", call("ls") * 3 if trial == 0 else [])))
        self.assertEqual(self.propose()[0]["body"]["risk"]["falsePositive"], 0.25)

    def test_a_gain_is_given_for_the_slice_that_it_applies_to(self):
        self.ingest(night(broken_by("yaml")) + night(all_pass, harness="h2"))
        impact = self.propose()[0]["body"]["expectedImpact"]
        self.assertEqual((impact["slice"], impact["successRateDelta"]), ("harness=h1", 0.5))

    def test_without_a_link_a_family_is_proposed_for_the_work_that_it_saves(self):
        self.ingest(night(lambda case, _: ("fail", missing(f"lib{case}")), cases=3, trials=1))
        (row,) = self.propose()
        impact = row["body"]["expectedImpact"]
        self.assertEqual((impact["successRateDelta"], impact["wastedCallsSaved"]), (None, 3))
        self.assertIn("3 affected cases", impact["settleBy"])
        for module in ("lib0", "lib1", "lib2"):
            self.assertIn(module, row["body"]["change"]["tool"])

    def test_one_offs_and_what_is_gone_are_not_proposed(self):
        def trial_of(case, trial):
            return "fail", (call("rg x", "bash: rg: command not found", 127) if case == 0 else
                            call("ls") * 3 if case < 3 and trial == 0 else [])

        self.ingest(night(broken_by("yaml")) + night(trial_of, day=1))
        self.assertEqual(self.propose(), [])
        self.assertFalse((self.folder / "proposals").exists())
        self.assertEqual({row["title"] for row in self.propose("--min-runs=2", "--min-cases=1")},
                         {"Missing command: rg", "Loop: ls"})

    def test_a_judges_recurring_ideas_make_one_proposal(self):
        ideas = ["[workflow] Run the linter before finishing", "[workflow] Always run linters",
                 "[workflow] Before you finish, run the linter.", "[eval] The rubric is vague"]
        self.ingest(night(lambda case, _: ("pass", review(improvements=[ideas[case]])), 4, 1))
        (row,) = self.propose()
        self.assertEqual(row["body"]["occurrences"], 3)
        self.assertIn("linter", row["body"]["change"]["guide"])

    def test_a_second_propose_makes_no_duplicates_and_keeps_edits(self):
        self.ingest(night(broken_by("yaml")))
        path = self.folder / self.propose()[0]["file"]
        self.assertEqual([row["filing"] for row in self.propose()], ["unchanged"])
        self.ingest(night(broken_by("yaml"), day=1))
        (row,) = self.propose()
        self.assertEqual((row["filing"], row["body"]["occurrences"]), ("updated", 32))
        edited = path.read_text() + "# Mine now.\n"
        path.write_text(edited)
        self.ingest(night(broken_by("yaml"), day=2))
        self.assertEqual([row["filing"] for row in self.propose()], ["edited"])
        self.assertEqual((path.read_text(), list(path.parent.iterdir())), (edited, [path]))

    def test_ids_follow_the_folder_whose_proposals_a_new_store_respects(self):
        self.write("out/HP-017.yaml", HAND_WRITTEN)
        broken = self.write("out/HP-020.yaml", "half: [written")
        self.ingest(night(broken_by("yaml")))
        self.assertEqual([row["file"] for row in self.propose("--out", "out")], ["out/HP-021.yaml"])
        self.db = self.folder / "new.db"
        self.ingest(night(broken_by("yaml")))
        self.assertEqual([row["file"] for row in self.propose("--out", "out")], ["out/HP-021.yaml"])
        self.assertEqual((broken.read_text(), len(list(broken.parent.iterdir()))),
                         ("half: [written", 3))

    def test_an_accepted_prediction_stands_and_a_rejected_one_stays_away(self):
        self.ingest(night(broken_by("yaml")))
        self.propose()
        self.tracemine("proposals", "accept", "1")
        self.ingest(night(broken_by("yaml"), day=1))
        self.assertEqual(self.propose()[0]["body"]["occurrences"], 16)
        self.tracemine("proposals", "reject", "hp-1", "--note", "not ours")
        self.assertEqual(self.propose(), [])
        (row,) = self.tables("proposals")["proposals"]
        self.assertEqual((row["status"], row["note"]), ("rejected", "not ours"))

    def test_merging_stores_keeps_proposals_whose_ids_collide(self):
        first = self.db
        self.ingest(night(broken_by("yaml")))
        self.propose()
        self.db = self.folder / "other.db"
        self.ingest(night(broken_by("numpy"), day=1))
        self.propose("--out", "elsewhere")
        self.tracemine("proposals", "accept", "HP-001")
        self.db = first
        for _ in range(2):
            self.tracemine("merge", "other.db")
        self.assertEqual([tuple(row.values()) for row in self.sql(
            "SELECT proposal_id, failure_pattern, status FROM proposals ORDER BY 1")],
            [("HP-001", "missing-python-module-yaml", "proposed"),
             ("HP-002", "missing-python-module-numpy", "accepted")])


class HandWritten(ProposalTest):
    def test_it_is_taken_with_free_text_and_verified_by_its_cases(self):
        self.ingest(night(lambda case, _: ("fail" if case < 3 else "pass", []))
                    + night(all_pass, day=1, harness="h2"))
        path = self.write("mine.yaml", HAND_WRITTEN)
        for _ in range(2):
            self.tracemine("proposals", "add", path)
        self.assertEqual(self.status("HP-017"), "proposed")
        self.tracemine("proposals", "verify", "HP-017", "h1", "h2")
        self.assertEqual(self.status("HP-017"), "confirmed")

    def test_it_keeps_propose_from_doubling_it(self):
        self.ingest(night(broken_by("yaml")))
        self.write("mine.yaml", "failure_pattern: Missing Python module\nchange: Install them.\n")
        self.tracemine("proposals", "add", "mine.yaml")
        self.assertEqual([(row["proposal_id"], row["file"]) for row in self.propose()],
                         [("HP-001", "mine.yaml")])

    def test_a_faulty_one_is_refused_with_its_cause(self):
        self.tracemine("proposals", "add", self.write("first.yaml", HAND_WRITTEN))
        cases = [("", "is a mapping"), ("- a", "is a mapping"), ("a: [", "bad.yaml:"),
                 ("change: x", "failurePattern is missing"),
                 ("failurePattern: x", "change is missing"),
                 (HAND_WRITTEN.replace("field-not", "other"), "the next free id is HP-018")]
        for text, message in cases:
            with self.subTest(text=text):
                self.write("bad.yaml", text)
                self.assertIn(message,
                              self.tracemine("proposals", "add", "bad.yaml", status=2).stderr)
        self.assertIn("no proposal", self.tracemine("proposals", "accept", "9", status=2).stderr)


class Verifying(ProposalTest):
    def setUp(self):
        super().setUp()
        self.ingest(night(broken_by("yaml", MANY), cases=28))
        self.propose()

    def verify(self, harness):
        tables = self.tables("proposals", "verify", "HP-001", "h1", harness)
        return [self.status(), *(row["answer"] for row in tables["checks"])]

    def test_the_three_checks_decide(self):
        cases = [
            (all_pass, 28, 4, ["confirmed", "yes", "yes", "yes"]),
            (broken_by("yaml", MANY), 28, 4, ["refuted", "no", "no", "yes"]),
            (broken_by("numpy", MANY), 28, 4, ["refuted", "yes", "no", "yes"]),
            (lambda case, _: ("pass" if case in MANY else "fail", []), 28, 4,
             ["refuted", "yes", "yes", "no"]),
            (all_pass, 2, 1, ["undecided", "undecided", "undecided", "not needed"]),
        ]
        for number, (trial_of, case_count, trials, expected) in enumerate(cases):
            with self.subTest(number=number):
                self.ingest(night(trial_of, case_count, trials, day=1, harness=f"b{number}"))
                self.assertEqual(self.verify(f"b{number}"), expected)

    def test_it_is_reopened_only_when_the_pattern_is_back_in_the_changed_harness(self):
        self.ingest(night(all_pass, cases=28, day=1, harness="h2"))
        self.verify("h2")
        self.ingest(night(broken_by("yaml", MANY), cases=28, day=2)
                    + night(all_pass, cases=28, day=2, harness="h2"))
        self.assertEqual((self.propose(), self.status()), ([], "confirmed"))
        self.ingest(night(broken_by("yaml", MANY), cases=28, day=3, harness="h2"))
        self.assertEqual([row["proposal_id"] for row in self.propose("--batch", "latest")],
                         ["HP-001"])
        self.assertEqual(self.status(), "reopened")
