"""export, merge, prune and reindex."""

import itertools
import json
import random
import shutil
import time

from support import START_MS, CommandTest, call, night, run_events

DAY_MS = 86_400_000
WIDGET_RULE = """
fingerprints:
  - {id: widget, pattern: 'widget (?:left|right) jammed', family: A widget jammed}
"""


class Upkeep(CommandTest):
    def fill(self):
        """Store runs with all that can hang on one: verdicts, labels, attempts and uncut texts."""
        self.ingest(night(batch="old"), "--label", "team=x")
        self.ingest(run_events("late", None, [("message", {"text": "long " * 2000})], case_id="L",
                               start_ms=START_MS + 9 * DAY_MS), "--keep", "full", "--batch", "new")
        self.tracemine("ingest", self.write("v.csv",
                                            "run_id,verdict,error\nlate,fail,KeyError: 1\n"))
        self.tracemine("ingest", self.write("t.csv", "case,verdict\nT1,pass\n"), "--date",
                       "2027-01-20")
        self.tracemine("label", "run-1-0", "fail")
        self.tracemine("label", "run-1-0", "context_gap")
        self.tracemine("label",
                       self.value("SELECT pattern_id FROM patterns WHERE subject = 'redis'"),
                       "policy_gap")

    def test_an_export_gives_the_same_views_and_changes_nothing_in_its_own_store(self):
        self.fill()
        before = self.views()
        self.tracemine("export", "--out", "all.jsonl")
        self.tracemine("--db", "copy.db", "ingest", "all.jsonl")
        self.assertEqual(self.views(self.folder / "copy.db"), before)
        self.assertEqual(self.tables("ingest", "all.jsonl")["ingested"][0]["events"], 0)
        self.assertEqual(self.views(), before)
        lines = self.tracemine("export", "--case", "E2").stdout.splitlines()
        self.assertEqual({json.loads(line)["run_id"] for line in lines}, {"run-1-2", "run-1-5"})
        self.assertIn("store itself", self.tracemine("export", "--out", self.db, status=2).stderr)

    def test_merging_adds_runs_labels_and_proposals_once(self):
        self.fill()
        self.tracemine("propose", "--out", "proposals")
        before = self.db.read_bytes()
        both = self.folder / "both.db"
        self.ingest(night(3, batch="old"), "--label", "team=x", "--db", both)
        for _ in range(2):
            self.tracemine("--db", both, "merge", self.db, both)
            self.assertEqual(self.views(both), self.views())
            self.assertEqual(self.sql("SELECT * FROM proposals", both),
                             self.sql("SELECT * FROM proposals"))
        self.assertTrue(self.sql("SELECT * FROM proposals"))
        self.assertEqual(self.db.read_bytes(), before)

    def test_merging_redacts_decisions_by_the_rules_in_force(self):
        secret = "acme" + "".join(random.Random(2).choices("0123456789", k=8))
        self.ingest(run_events(f"run-{secret}", "fail"))
        self.tracemine("label", "run-", "tool_gap", "--note", secret)
        self.fill()
        self.tracemine("propose", "--out", "proposals")
        self.tracemine("proposals", "accept", "HP-001", "--note", f"see {secret}")
        self.write("tracemine.yml", "redaction:\n  rules: ['acme\\d{8}']\n")
        both = self.folder / "both.db"
        for _ in range(2):
            self.tracemine("--db", both, "merge", self.db)
        self.assertNotIn(secret.encode(), both.read_bytes())
        notes = "SELECT note FROM labels UNION SELECT note FROM proposals ORDER BY 1"
        self.assertEqual([row["note"] for row in self.sql(notes, both) if row["note"]],
                         ["[REDACTED:custom]", "see [REDACTED:custom]"])

    def test_merging_names_contradictions_missing_files_and_missing_shards(self):
        for shard, outcome in ((1, "pass"), (3, "fail")):
            self.ingest(
                run_events("same", outcome) + run_events(f"s{shard}", batch="n", shard=shard,
                                                         planned_runs=4, setup={"shards": 4}),
                "--db", f"{shard}.db")
        done = self.tracemine("merge", "1.db", "2.db", "3.db", "--format", "json", status=2)
        self.assertRegex(done.stderr,
                         r"2.db: no such file\n3.db: run same already has other content")
        (missing,) = json.loads(done.stdout)["missing"]
        self.assertEqual((missing["missing_shards"], missing["missing_runs"]), ("2, 4", 2))

    def test_the_later_of_two_verdicts_wins_in_either_order_of_merging(self):
        self.ingest(run_events("r", "fail"))
        shutil.copy(self.db, self.folder / "later.db")
        self.tracemine("label", "r", "pass")
        time.sleep(0.002)  # times are kept in milliseconds
        self.tracemine("--db", "later.db", "label", "r", "fail")
        for number, order in enumerate(itertools.permutations([self.db, "later.db"])):
            both = self.folder / f"both-{number}.db"
            self.tracemine("--db", both, "merge", *order)
            self.assertEqual(self.value("SELECT outcome FROM runs", both), "fail")

    def test_merging_brings_corrections_of_known_runs_and_keeps_ours(self):
        self.ingest(night())
        shutil.copy(self.db, self.folder / "theirs.db")
        self.tracemine("relabel", "--case", "E1", "model=ours", "team=a")
        self.tracemine("--db", "theirs.db", "relabel", "model=theirs", "owner=b")
        for decisions in (6, 0):
            done = self.tracemine("merge", "theirs.db", "--format", "json")
            self.assertEqual(json.loads(done.stdout)["merged"][0]["decisions"], decisions)
            self.assertRegex(done.stderr, r"^theirs.db: .*another model .*: 2\n$")
            for run in self.sql("SELECT case_id, model, labels FROM runs"):
                self.assertEqual((run["model"], json.loads(run["labels"])),
                                 ("ours", {"owner": "b", "team": "a"}) if run["case_id"] == "E1"
                                 else ("theirs", {"owner": "b"}))

    def test_merging_says_which_proposals_get_another_number(self):
        for store, module in ((self.db, "yaml"), ("theirs.db", "jq")):
            failure = call(module, "bash: jq: command not found" if module == "jq"
                           else "ModuleNotFoundError: No module named 'yaml'", 1)
            self.ingest([event for case in "abc" for event in run_events(
                f"{module}-{case}", "fail", failure, case_id=case)], "--db", store)
            self.tracemine("--db", store, "propose", "--out", module)
        self.assertEqual(self.tracemine("merge", "theirs.db").stderr,
                         "theirs.db: its HP-001 is HP-002 here\n")
        self.assertIn(
            "jq", self.value("SELECT body_json FROM proposals WHERE proposal_id = 'HP-002'"))

    def test_a_pruned_copy_contradicts_no_whole_run(self):
        self.ingest(night() + run_events("long", "invalid", finished={"error": "broke " * 99}))
        before = self.views()
        shutil.copy(self.db, self.folder / "pruned.db")
        self.tracemine("--db", "pruned.db", "prune", "--before", "2027-01-05", "--yes")
        self.tracemine("--db", "pruned.db", "export", "--out", "pruned.jsonl")
        self.assertIn("pruned", self.tracemine("--db", "pruned.db", "show", "long").stdout)
        for words in (["merge", "pruned.db"], ["ingest", "pruned.jsonl"],
                      ["ingest", "pruned.jsonl", "--replace"]):
            self.tracemine(*words)
            self.assertEqual(self.views(), before)
        self.assertNotIn("pruned", self.tracemine("show", "long").stdout)
        shutil.copy(self.folder / "pruned.db", self.folder / "twin.db")
        for words in (["merge", "twin.db"], ["ingest", "pruned.jsonl"], ["merge", self.db]):
            self.tracemine("--db", "pruned.db", *words)
            self.assertEqual(self.views(self.folder / "pruned.db"),
                             self.views(self.folder / "twin.db"))

    def test_pruning_texts_keeps_outcomes_and_patterns_whatever_follows(self):
        self.fill()
        before = self.views()
        self.assertIn("--yes", self.tracemine("prune", "--before", "2027-01-05").stdout)
        self.assertEqual(self.views(), before)
        self.tracemine("prune", "--before", "2027-01-05", "--yes")
        self.assertNotIn(b"word word", self.db.read_bytes())
        self.assertIn(b"long long", self.db.read_bytes())
        self.tracemine("reindex")
        self.ingest(night(batch="old"))
        self.tracemine("--db", "merged.db", "merge", self.db)
        for db in (self.db, self.folder / "merged.db"):
            for view in ("runs", "patterns", "pattern_runs"):
                self.assertEqual(self.views(db)[view], before[view])
            self.assertEqual(self.value("SELECT count(*) FROM tool_calls", db), 0)
        for words in (["mine"], ["show", "run-1-0"], ["propose"], ["report", "--batch", "old"]):
            self.tracemine(*words)

    def test_pruning_may_rewrite_more_than_sqlite_keeps_in_memory_for_a_statement(self):
        notes = {"output": "gone", "notes": ["ab cd " * 100] * 5}
        self.ingest([event for i in range(3000) for event in run_events(f"r{i}", finished=notes)])
        self.tracemine("prune", "--before", "2027-01-05", "--yes")
        self.assertEqual(self.value("SELECT count(*) FROM runs WHERE outcome = 'pass'"), 3000)
        self.assertNotIn(b'"gone"', self.db.read_bytes())

    def test_pruning_runs_leaves_nothing_of_them(self):
        self.fill()
        self.tracemine("prune", "--runs", "--yes", status=2)
        self.tracemine("prune", "--runs", "--batch", "old", "--batch", "new", "--yes")
        self.assertEqual(self.sql("SELECT case_id FROM runs"), [{"case_id": "T1"}])
        for trace in (b"run-1-", b"redis", b"KeyError", b"long long"):
            self.assertNotIn(trace, self.db.read_bytes())

    def test_pruning_an_earlier_attempt_takes_its_cost_off_the_last(self):
        self.ingest([event for attempt, cost in ((1, 4), (2, 1)) for event in run_events(
            f"try-{attempt}", finished={"cost_usd": cost}, case_id="c", trial=1, attempt=attempt)])
        self.assertEqual(self.value("SELECT cost_usd FROM runs"), 5)
        self.tracemine("prune", "--runs", "--where", "run_id = 'try-1'", "--yes")
        self.assertEqual(self.value("SELECT cost_usd FROM runs"), 1)

    def test_reindex_applies_a_new_redaction_rule_to_every_byte(self):
        secret = "acme" + "".join(random.Random(1).choices("0123456789", k=8))
        steps = [
            *call(f"deploy {secret}", f"Error: {secret} was refused\n" + "more " * 40, 1),
            (secret, {secret: 1})
        ]
        events = run_events(f"run-{secret}", "fail", steps, case_id=secret, labels={"who": secret})
        self.ingest(events, "--batch", secret)
        self.tracemine("label", "run-", "tool_gap", "--note", secret)
        self.assertIn(secret.encode(), self.db.read_bytes())
        self.write("tracemine.yaml",
                   "redaction:\n  rules:\n    - {id: acme, pattern: 'acme\\d{8}'}\n")
        self.tracemine("reindex")
        for path in self.folder.glob("traces.db*"):
            self.assertNotIn(secret.encode(), path.read_bytes())
        self.assertEqual(self.value("SELECT failure_class FROM runs"), "tool_gap")
        self.assertEqual(
            self.tables("ingest", "-", stdin="\n".join(map(json.dumps,
                                                           events)))["ingested"][0]["events"], 0)

    def test_events_that_a_new_rule_redacts_are_no_conflict_but_changed_ones_are(self):
        def events(run_id="r", opening="use", exit_code=0):
            texts = [f"{opening} acme12345678", "acme12345678 " + "word " * 900,
                     "word " * 450 + "acme12345678 " + "word " * 450, "x" * 81 + " acme12345678"]
            return run_events(run_id, steps=[step for text in texts
                                             for step in call("ls", text, exit_code)])

        def assert_known():
            self.assertIn("Nothing new", self.ingest(events()).stdout)
            self.tracemine("merge", "other.db")
            self.ingest(events(exit_code=1), status=2)

        self.ingest(events())
        self.write("tracemine.yaml", "redaction:\n  rules: ['acme\\d{8}']\n")
        self.ingest(events(), "--db", "other.db")
        assert_known()
        self.ingest(events(opening="try"), status=2)
        self.ingest(events(), "--db", "replaced.db", "--config", self.write("none.yaml", "{}"))
        self.ingest(events(), "--db", "replaced.db", "--replace")
        self.assertEqual(self.views(self.folder / "replaced.db"),
                         self.views(self.folder / "other.db"))
        self.tracemine("reindex")
        assert_known()
        later = events("later")
        self.ingest(later)
        later[2]["payload"]["output"] += " and more"
        self.ingest(later, status=2)

    def test_reindex_gives_what_a_fresh_ingest_would_and_old_ids_still_lead_somewhere(self):
        events = night(batch="b") + [event for side in ("left", "right") for event in run_events(
            side, "fail", call("./make-widget", f"Error: widget {side} jammed", 1), batch="b")]
        self.ingest(events)
        old_ids = [
            row["pattern_id"]
            for row in self.sql("SELECT pattern_id FROM patterns WHERE title LIKE '%jammed%'")
        ]
        self.assertEqual(len(old_ids), 2)
        self.tracemine("label", old_ids[0], "context_gap")
        self.write("tracemine.yaml", WIDGET_RULE)
        self.assertIn("reindex", self.ingest(events).stderr)
        self.tracemine("reindex")
        self.assertEqual(self.ingest(events).stderr, "")
        (new,) = self.sql("SELECT pattern_id, class FROM patterns WHERE title = 'A widget jammed'")
        self.assertEqual(new["class"], "context_gap")
        self.assertIn(new["pattern_id"],
                      self.tracemine("mine", old_ids[1], "--format", "json").stdout)
        self.ingest(events, "--db", "fresh.db")
        self.tracemine("--db", "fresh.db", "label", new["pattern_id"], "context_gap")
        self.assertEqual(self.views(), self.views(self.folder / "fresh.db"))
