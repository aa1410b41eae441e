"""Checking a suite, limits, retries, caps, resuming and shards."""

import os
import signal
import sqlite3
import subprocess
import time
import uuid
from contextlib import closing
from pathlib import Path

from suites import SuiteTest, contains, emit, sandbox_fault, shell
from support import ROOT, program

STEP = emit("tool_requested", tool="t") + emit("tool_completed", tool="t", exit_code=0)


def processes_named(name):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [path] * path.read_bytes().startswith(name.encode())
        except OSError:
            pass
    return found


class Suites(SuiteTest):
    def test_all_faults_are_reported_with_file_and_field_and_nothing_runs(self):
        self.case("good")
        self.write("suite/cases/bare.json", {"requiredChecks": []})
        self.write("suite/cases/broken.json", '{"id": ')
        self.case("twin", id="good")
        self.case("many", timeoutSeconds=0, maxIterations=-1, workspaceFixture="gone", waive=["x"],
                  forbidenPaths=[], checks=[{"type": "regex"}, contains("../f", "("),
                                            {"type": "command"}])
        self.case("soft", checks=[shell("true", weight=1)])
        self.harness(command=["./gone.sh"], files=[{"from": "gone", "to": "../x"}],
                     network=["https://a.invalid/"])
        said = self.tracemine(*self.words(), status=2).stderr
        for fault in ("bare.json: id: is missing", "bare.json: task: is missing",
                      "bare.json: requiredChecks: needs at least one", "broken.json:1: ",
                      "twin.json: id: good is repeated", "many.json: timeoutSeconds: must be posi",
                      "many.json: maxIterations: must be", "many.json: workspaceFixture: gone: ",
                      "many.json: waive: unknown guard", "did you mean 'forbiddenPaths'",
                      "many.json: type: unknown value 'regex'", "many.json: path: ../f is outside",
                      "many.json: pattern: ", "argv: is missing (item 3 of requiredChecks)",
                      "soft.json: requiredChecks: needs a check without", "h.yaml:1: command: ",
                      "h.yaml:1: from: gone", "h.yaml:1: network: ", "18 faults"):
            self.assertIn(fault, said)
        self.assertFalse(self.db.exists())

    def test_what_would_fail_every_run_is_a_fault(self):
        self.case("a", checks=[{"type": "fileContains", "path": "src/*.c", "pattern": "x"}])
        self.write("harness/agent.sh", "#!/bin/sh\r\ntrue\r\n").chmod(0o755)
        self.harness(command=["./agent.sh"])
        said = self.tracemine(*self.words(), status=2).stderr
        self.assertIn("path: names one file", said)
        self.assertIn("./agent.sh cannot start with CRLF line ends", said)

    def test_cases_are_selected_and_read_however_they_were_saved(self):
        self.case("a", category="x", tags=["smoke"])
        self.write("suite/cases/deep/b.YML", "\ufeffID: 7\r\ntask: t\r\ncategory: x\r\n"
                   "workspace_fixture: cases/deep/own\r\n"
                   "required-checks: [{type: file_absent, path: f}]\r\n".encode("utf-16-le"))
        self.write("suite/cases/deep/own/package.json", {"name": "no case"})
        for options, wanted in (([], ["7", "a"]), (["--tag", "smoke"], ["a"]),
                                (["--category", "x", "--case", "7"], ["7"])):
            cases = self.tables("run", "suite", "--check", *options)["cases"]
            self.assertEqual([case["case_id"] for case in cases], wanted)
        self.assertFalse(self.db.exists())
        self.assertIn("has the tag 'smok'", self.tracemine(*self.words("--tag", "smok"),
                                                           status=2).stderr)

    def test_a_case_version_follows_its_substance_alone(self):
        def version(**fields):
            self.case("a", hiddenFiles="hidden", **fields)
            return self.tables("run", "suite", "--check")["cases"][0]["case_version"]

        self.write("suite/hidden/t", "1")
        seen = [version(), version(task="other"), version(checks=[shell("false")])]
        self.assertEqual(version(title="new", tags=["t"]), seen[0])
        self.write("suite/fixture/__pycache__/app.pyc", "cached")
        self.assertEqual(version(), seen[0])
        for path in ("suite/hidden/t", "suite/fixture/src/app.txt"):
            self.write(path, "2")
            seen.append(version())
        self.assertEqual(len(set(seen)), len(seen))

    def test_linked_cases_hidden_files_and_guides_stand_for_what_they_lead_to(self):
        self.write("more/a.json", {
            "id": "a", "task": "cp rules/style.md seen", "hiddenFiles": "hidden",
            "requiredChecks": [shell("sh test.sh && test -L shell -a -L up")]})
        self.write("suite/common/test.sh", "grep tabs seen")
        self.write("style.md", "tabs")
        for link, target in (("suite/cases/more", "../../more"),
                             ("suite/hidden/test.sh", "../common/test.sh"),
                             ("suite/hidden/shell", "/bin/sh"), ("suite/hidden/up", ".."),
                             ("harness/rules/style.md", self.folder / "style.md")):
            (self.folder / link).parent.mkdir(exist_ok=True)
            (self.folder / link).symlink_to(target)
        self.harness(files=[{"from": "rules", "to": "rules"}])
        self.assertEqual(self.outcomes(), {"a": "pass"})
        for path, what in (("suite/common/test.sh", "case a"), ("style.md", "harness h")):
            self.write(path, "other")
            self.assertIn(f"{what} has changed",
                          self.tracemine(*self.words("--resume"), status=2).stderr)

    def test_init_writes_a_working_suite_and_overwrites_nothing(self):
        self.tracemine("init", "suite")
        self.assertEqual(self.outcomes(harness="suite/harness/harness.yaml"), {"greeting": "pass"})
        agent = self.write("suite/harness/agent.sh", "true")
        self.tracemine("init", "suite")
        self.assertEqual(agent.read_text(), "true")
        self.assertEqual(self.outcomes(harness="suite/harness/harness.yaml"), {"greeting": "fail"})

    def test_the_second_example_harness_mends_the_first(self):
        examples = ROOT / "examples"
        runs = self.tables(
            "run", examples / "small-fixes", "--case", "slug", "--case", "words", "-j", 2,
            "--harness", examples / "harnesses/scripted-1.yaml", "--sandbox", "none",
            "--harness", examples / "harnesses/scripted-2.yaml")["runs"]
        self.assertEqual([(run["harness"], run["outcome"]) for run in runs],
                         [("scripted-1", "fail"), ("scripted-2", "pass")] * 2)


class Nights(SuiteTest):
    def wait_until(self, condition):
        for _ in range(3000):
            try:
                if condition():
                    return
            except sqlite3.OperationalError:
                pass
            time.sleep(0.02)
        self.fail("it never happened")

    def test_only_outages_and_crashes_are_retried(self):
        solve = "echo new > src/app.txt; "
        table = {  # script, outcome, attempts
            "solves": (solve, "pass", 1),
            "gives-up": ("true", "fail", 1),
            "outage": (f"test -e left || {{ {solve} touch left; exit 75; }}", "invalid", 2),
            "crash": ("kill -SEGV $$", "fail", 2),
            "crash-after-solving": (solve + "exit 1", "pass", 2),
            "denied": (emit("policy_denied", tool="rm") + "exit 1", "fail", 1),
            "at-the-limit": (solve + STEP * 3, "pass", 1),
            "parallel-calls": (solve + emit("tool_requested", tool="t") * 9 + STEP, "pass", 1),
            "bare-calls": (solve + emit("tool_requested", tool="t") * 4, "fail", 1),
            "past-the-limit": (solve + STEP * 4 + "sleep 60", "fail", 1),
        }
        checks = [contains("src/app.txt", "new")]
        for name, (script, _, _) in table.items():
            self.case(name, script, checks, maxIterations=3)
        self.case("slow", solve + "sleep 60", checks, timeoutSeconds=0.5)
        self.case("setup", setup=["echo no mirror; false"])
        runs = self.night()
        self.assertEqual({name: (run["outcome"], run["attempt"]) for name, run in runs.items()},
                         {name: row[1:] for name, row in table.items()} |
                         {"slow": ("fail", 1), "setup": ("invalid", 2)})
        self.assertIn("no mirror", runs["setup"]["reason"])
        self.assertEqual([self.payloads(runs[name], "run_finished")[0]["limit"]
                          for name in ("slow", "past-the-limit")], ["time", "steps"])
        self.assertGreaterEqual(self.value("SELECT max(date_ms) - min(date_ms) FROM attempts "
                                           "WHERE case_id = 'outage'"), 2000)

    def test_no_process_outlives_its_agent(self):
        name = f"stray-{uuid.uuid4()}"
        stray = f"setsid env -i bash -c 'trap \"\" TERM; touch up; exec -a {name} sleep 900' &\n" \
                "until test -e up; do sleep 0.01; done\n"
        self.case("leaves", stray)
        self.case("hangs", stray + "trap '' TERM; sleep 900", timeoutSeconds=1)
        for sandbox in ["none"] + ["bubblewrap"] * (not sandbox_fault()):
            self.assertEqual(self.outcomes("--sandbox", sandbox),
                             {"leaves": "pass", "hangs": "fail"})
            self.assertEqual(processes_named(name), [])

    def test_a_flood_of_output_is_bounded(self):
        self.case("a", "echo first; head -c 40000000 /dev/zero; echo; seq 500000; "
                       "seq 500000 >&2\n" + STEP + "printf 'last \\377'")
        run = self.night("--keep", "full")["a"]
        self.assertEqual(run["outcome"], "pass")
        self.assertRegex(self.reply(run), "(?s)^first.*500000\nlast \ufffd$")
        self.assertEqual(len(self.payloads(run, "tool_completed")), 1)
        self.assertLess(self.db.stat().st_size, 1e7)

    def test_harnesses_are_interleaved_and_recorded(self):
        self.case("a")
        self.case("b")
        self.harness("other/h.yaml", name="i", model="m")
        commit = self.commit("other")
        self.tracemine(*self.words("--harness", "other/h.yaml", "--trials", 2))
        order = self.sql("SELECT case_id || trial || harness AS x FROM runs ORDER BY date_ms")
        self.assertEqual([row["x"] for row in order], "a1h a1i b1i b1h a2i a2h b2h b2i".split())
        self.assertEqual(self.sql("SELECT DISTINCT model, workflow_rev FROM runs "
                                  "WHERE harness = 'i'"),
                         [{"model": "m", "workflow_rev": commit}])

    def test_caps_end_the_night_and_resume_goes_on(self):
        self.write("tracemine.yaml", "prices: {m: {input: 1, output: 1}}")
        self.harness(model="m")
        self.case("a", emit("run_finished", input_tokens=300000, output_tokens=100000))
        self.case("b", "sleep 60")
        night = self.words("--case", "a", "--trials", 5)
        self.assertEqual(len(self.tables(*night, "--max-cost", 1)["runs"]), 3)
        self.assertEqual(len(self.tables(*night, "--max-cost", 1.5, "--resume")["runs"]), 4)
        self.assertEqual(len(self.tables(*self.words("--case", "a", "--resume"))["runs"]), 5)
        runs = self.tables(*self.words("--case", "b", "--trials", 3, "--max-time", "0.7s"))["runs"]
        self.assertEqual([run["outcome"] for run in runs], ["invalid"])

    def test_a_night_whose_name_would_be_redacted_does_not_start(self):
        self.case("a")
        self.harness(env=["NIGHT"])
        refused = self.tracemine(*self.words("--batch", "on-monday"), env={"NIGHT": "monday"},
                                 status=2)
        self.assertIn("batch would be stored as on-[REDACTED:env]", refused.stderr)
        self.case("monday-1")
        refused = self.tracemine(*self.words(), env={"NIGHT": "monday"}, status=2)
        self.assertIn("case would be stored as [REDACTED:env]-1", refused.stderr)
        self.assertEqual(self.value("SELECT count(*) FROM attempts"), 0)

    def test_a_condition_on_files_that_fits_no_case_draws_a_warning(self):
        self.case("a", category="database")
        self.write("harness/guide.md", "")
        self.harness(files=[{"from": "guide.md", "to": ".", "when": {"category": name}}
                            for name in ("database", "databse")])
        self.assertEqual(self.tracemine(*self.words("--check")).stderr,
                         "harness/h.yaml: files: the `when` of item 2 fits no case of suite\n")

    def test_faulty_prices_stop_the_night_before_it_starts(self):
        self.write("tracemine.yaml", "prices: {m: {input: 1}}")
        self.case("a")
        refused = self.tracemine(*self.words("--max-cost", 1), status=2)
        self.assertIn("tracemine.yaml:1: m: give `input` and `output`", refused.stderr)
        self.assertFalse(self.db.exists())

    def test_after_an_interrupt_or_a_crash_resume_runs_only_what_is_missing(self):
        name = f"waiting-{uuid.uuid4()}"
        (self.folder / "gate").mkdir()
        self.harness(mounts=["../gate"])
        self.case("a")
        self.case("b", f"{STEP}test -e {self.folder}/gate/open || "
                       f"bash -c 'exec -a {name} sleep 900'")
        self.case("c")
        for sent, status in ((signal.SIGINT, 2), (signal.SIGKILL, -9)):
            with self.subTest(sent), subprocess.Popen(
                    [program(), *self.words("--batch", sent.name)],
                    cwd=self.folder, env=self.environment(), stdout=subprocess.DEVNULL) as night:
                batch = f"batch = '{sent.name}'"
                self.wait_until(lambda: processes_named(name) and self.value(
                    f"SELECT count(*) FROM runs WHERE {batch} AND tool_calls = 1"))
                night.send_signal(sent)
                self.assertEqual(night.wait(), status)
                self.wait_until(lambda: not processes_named(name))
                opened = self.write("gate/open", "")
                self.assertEqual({case: (run["outcome"], run["attempt"])
                                  for case, run in self.night("--resume").items()},
                                 {"a": ("pass", 1), "b": ("pass", 2), "c": ("pass", 1)})
                self.assertEqual(self.value(f"SELECT count(*) FROM attempts WHERE {batch}"), 4)
                self.assertEqual(list((self.folder / "tmp").iterdir()), [])
                opened.unlink()

    def test_resume_sums_up_a_trial_whose_night_was_killed_once_its_events_were_stored(self):
        self.case("a")
        self.night("--batch", "n")
        with closing(sqlite3.connect(self.db)) as store:
            store.executescript("DELETE FROM summary; INSERT INTO stale_run SELECT id, 0 FROM run")
        done = self.tracemine(*self.words("--batch", "n", "--resume"))
        self.assertRegex(done.stdout, r"(?s)^1 of 1 run passed.*1 trial had been run before")

    def test_a_check_that_a_scheduler_ends_with_the_night_is_no_failure(self):
        started = self.write("started", "")
        self.case("a", checks=[shell(f"echo $$ > {started}; exec sleep 900")])
        with subprocess.Popen([program(), *self.words("--sandbox", "none")], cwd=self.folder,
                              env=self.environment(), stdout=subprocess.DEVNULL) as night:
            self.wait_until(started.read_text)
            check = int(started.read_text())
            # The night is held, so that how long it waits for its signal is not up to this test.
            night.send_signal(signal.SIGSTOP)
            os.waitpid(night.pid, os.WUNTRACED)
            os.kill(check, signal.SIGTERM)
            self.wait_until(lambda: not Path(f"/proc/{check}").exists())
            night.terminate()
            night.send_signal(signal.SIGCONT)
        self.assertEqual(self.value("SELECT outcome FROM runs"), "invalid")

    def test_a_batch_is_not_repeated_nor_resumed_after_a_change(self):
        self.write("harness/agent.sh", "true")
        self.harness(command=["sh", "agent.sh"])
        self.case("a")
        self.assertIn("nothing to resume", self.tracemine(*self.words("--resume"), status=2).stderr)
        night = self.words("--batch", "n")
        self.tracemine(*night)
        self.assertIn("--resume", self.tracemine(*night, status=2).stderr)
        for path, changed in (("suite/fixture/new", "case a"), ("harness/agent.sh", "harness h")):
            self.write(path, "changed")
            self.assertIn(f"{changed} has changed",
                          self.tracemine(*night, "--resume", status=2).stderr)
        self.assertEqual(self.value("SELECT count(*) FROM attempts"), 1)

    def test_shards_are_balanced_and_add_up_to_the_night(self):
        for name in "abcde":
            self.case(name, checks=[contains("src/app.txt", "old")])
        self.harness("other/h.yaml", name="i")
        night = self.words("--harness", "other/h.yaml", "--trials", 2, "-j", 4)
        self.assertIn("needs --batch", self.tracemine(*night, "--shard", "1/3", status=2).stderr)
        night += ["--batch", "n"]
        self.tracemine(*night, "--shard", "0/3", status=2)
        shards = [self.tables(*night, "--shard", f"{number}/3", "--db", f"{number}.db")["runs"]
                  for number in (1, 2, 3)]
        self.assertEqual(sorted(map(len, shards)), [6, 6, 8])
        for runs in shards:
            self.assertEqual(*([(run["case_id"], run["trial"]) for run in runs
                                if run["harness"] == name] for name in "hi"))
        self.assertCountEqual([run["run_id"] for runs in shards for run in runs],
                              [run["run_id"] for run in self.tables(*night)["runs"]])
        self.db = self.folder / "2.db"
        (started,) = self.payloads(shards[1][0], "run_started")
        self.assertEqual((started["shard"], started["setup"]["shards"], started["planned_runs"]),
                         (2, 3, 20))

    def test_the_workspaces_of_failed_runs_can_be_kept(self):
        self.case("passes")
        self.case("fails", "echo mine > f", [shell("false")])
        failed = self.night("--keep-workspaces")["fails"]
        (kept,) = (self.folder / "traces.db-workspaces").iterdir()
        self.assertEqual((kept.name, (kept / "f").read_text()), (failed["run_id"], "mine\n"))
