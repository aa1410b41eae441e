"""A night in shards equals a local one, also through the scripts that Slurm and Kubernetes run."""

import os
import shutil
import signal
import subprocess
import time

from suites import SuiteTest, emit
from support import ROOT, CommandTest, program

EXAMPLES = ROOT / "examples"
OUTCOMES = """SELECT suite, case_id, case_version, harness, harness_version, trial, outcome
              FROM runs ORDER BY case_id, harness, trial"""


class Shards(CommandTest):
    def test_merged_shards_of_the_example_suite_equal_a_local_run(self):
        night = ["run", EXAMPLES / "small-fixes", "--batch", "n", "--trials", 2, "--jobs", 2,
                 "--case", "cart", "--case", "money", "--case", "hex",
                 "--harness", EXAMPLES / "harnesses/scripted-1.yaml",
                 "--harness", EXAMPLES / "harnesses/scripted-2.yaml"]
        self.tracemine("--db", "local.db", *night)
        for shard in (1, 2, 3):
            self.tracemine("--db", f"{shard}.db", *night, "--shard", f"{shard}/3")
            self.assertEqual(self.sql("SELECT count(*) AS runs FROM runs GROUP BY case_id, trial",
                                      self.folder / f"{shard}.db"), [{"runs": 2}] * 2)
        (missing,) = self.tables("merge", "1.db", "3.db")["missing"]
        self.assertEqual((missing["missing_shards"], missing["missing_runs"]), ("2", 4))
        self.assertEqual(self.tables("merge", "1.db", "2.db", "3.db")["missing"], [])
        local = self.sql(OUTCOMES, self.folder / "local.db")
        self.assertEqual({run["outcome"] for run in local}, {"pass", "fail"})
        self.assertEqual(self.sql(OUTCOMES), local)


class MissingTrials(SuiteTest):
    """Four cases in two shards."""

    def setUp(self):
        super().setUp()
        for name in "abcd":
            self.case(name)

    def shard(self, number, *more, suite="suite", **options):
        words = self.words("--batch", "n", "--shard", f"{number}/2", *more, **options)
        self.tracemine("--db", f"{number}.db", "run", suite, *words[2:])

    def missing(self, *stores):
        rows = self.tables("merge", *stores)["missing"]
        self.tracemine("merge", *stores, "--require", "n", status=2 if rows else 0)
        return [(row["suite"], row["missing_shards"], row["unfinished_shards"], row["missing_runs"])
                for row in rows]

    def test_a_lost_shard_is_missing_from_the_statistics_and_keeps_the_gate_shut(self):
        policy = self.write("p.yaml", "releaseGate: {quality: {passRateMin: 0}}")
        gate = ("gate", "n", "--policy", policy)
        for number, missing, status in ((1, 2, 3), (2, 0, 0)):
            self.shard(number)
            self.tracemine("merge", f"{number}.db")
            self.assertEqual(self.tables("stats")["soundness"][0]["missing_trials"], missing)
            self.assertEqual("Not sound" in self.tracemine("report").stdout, missing > 0)
            done = self.tracemine(*gate, "--format", "json", status=status)
            self.assertEqual("missing 2 planned trials" in done.stdout, missing > 0)
            one_case = self.tables("stats", "--case", self.value("SELECT min(case_id) FROM runs"))
            self.assertEqual(one_case["soundness"][0]["missing_trials"], 0)

    def test_a_run_that_starts_with_two_events_counts_once(self):
        for name in "abcd":
            self.case(name, semanticRubric=["It is tidy"])
        self.shard(1, "--review-sample", 0)
        self.assertEqual(self.missing("1.db"), [("suite", "2", None, 2)])

    def test_another_suite_or_harness_of_the_batch_hides_no_gap(self):
        shutil.copytree(self.folder / "suite", self.folder / "more")
        self.harness("other/h.yaml", name="i")
        for number in (1, 2):
            self.shard(number)
        self.assertEqual(self.missing("1.db", "2.db"), [])
        self.shard(2, suite="more")
        self.shard(1, harness="other/h.yaml")
        self.assertEqual(self.missing("1.db", "2.db"),
                         [("more", "1", None, 2), ("suite", None, "2", 2)])

    def test_a_shard_that_stopped_early_is_named_until_it_is_resumed(self):
        for name in "abcd":
            self.case(name, emit("run_finished", cost_usd=1))
        self.shard(1)
        self.shard(2, "--max-cost", 1)
        self.assertEqual(self.missing("1.db", "2.db"), [("suite", None, "2", 1)])
        self.shard(2, "--resume")
        self.assertEqual(self.missing("2.db"), [])
        self.assertIn("the batch m has no run here",
                      self.tracemine("merge", "2.db", "--require", "m", status=2).stderr)


class Scripts(CommandTest):
    """The agent passes at once, but for case `b`, where it waits while the file `hold` exists."""

    def setUp(self):
        super().setUp()
        self.write("suite/fixture/readme", "")
        for case in "ab":
            self.write(f"suite/cases/{case}.json", {
                "id": case, "task": case, "workspaceFixture": "fixture",
                "requiredChecks": [{"type": "command", "argv": ["true"]}]})
        self.write("harness/agent.sh", f"""
            [ "$(cat)" = b ] || exit 0
            while [ -e '{self.folder}/signs/hold' ]; do sleep 0.05; done""")
        (self.folder / "signs").mkdir()
        self.write("harness/h.yaml", {
            "name": "h", "agent": "command", "command": ["sh", "agent.sh"],
            "mounts": [str(self.folder / "signs")]})
        (self.folder / "local").mkdir()

    def start(self, script, *words):
        process = subprocess.Popen(
            [EXAMPLES / "shards" / script, "shared", *words], cwd=self.folder, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, start_new_session=True,
            env=self.environment(PATH=f"{os.path.dirname(program())}:{os.environ['PATH']}",
                                 TMPDIR=str(self.folder / "local"), SAVE_EVERY_SECONDS="0.2"))
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def start_shard(self, shard):
        return self.start("run.sh", shard, "suite", "--harness=harness/h.yaml",
                          "--batch=n", "-j", "2")

    def finish(self, process, status=0):
        output, _ = process.communicate(timeout=120)
        self.assertEqual(process.returncode, status, output)
        return output

    def wait_for_a_saved_pass(self):
        saved, deadline = self.folder / "shared/shard-1-of-1.db", time.monotonic() + 60
        while not (saved.exists() and self.sql("SELECT 1 FROM runs WHERE outcome = 'pass'",
                                               self.write("peek.db", saved.read_bytes()))):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def test_a_shard_that_was_stopped_or_lost_goes_on_from_what_it_saved(self):
        for kill, number, status in ((os.kill, signal.SIGTERM, 2), (os.killpg, signal.SIGKILL, -9)):
            with self.subTest(number.name):
                for file in self.folder.glob("shared/*"):
                    file.unlink()
                hold = self.write("signs/hold", "")
                shard = self.start_shard("1/1")
                self.wait_for_a_saved_pass()
                kill(shard.pid, number)
                self.finish(shard, status)
                output = self.finish(self.start("merge.sh", "1"), 2)
                self.assertIn("Shard 1 of 1 did not finish", output)
                hold.unlink()
                self.assertIn("Resumed: 1 trial ", self.finish(self.start_shard("1/1")))
                self.finish(self.start("merge.sh", "1"))
                self.assertEqual([(run["case_id"], run["outcome"])
                                  for run in self.sql(OUTCOMES, self.folder / "shared/night.db")],
                                 [("a", "pass"), ("b", "pass")])

    def test_the_merge_names_a_missing_shard_and_keeps_the_others(self):
        self.finish(self.start_shard("2/2"))
        output = self.finish(self.start("merge.sh", "2"), 2)
        self.assertIn("Shard 1 of 2 did not finish", output)
        self.assertNotIn("Shard 2", output)
        self.assertEqual(len(self.sql(OUTCOMES, self.folder / "shared/night.db")), 1)
        self.assertTrue((self.folder / "shared/report.html").exists())
        self.assertEqual(list((self.folder / "local").iterdir()), [])

    def test_a_night_cannot_go_on_with_another_number_of_shards(self):
        self.finish(self.start_shard("1/2"))
        self.assertIn("another number of shards", self.finish(self.start_shard("1/3"), 2))
