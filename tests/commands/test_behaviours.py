"""Which calls count as failed, which behaviours a run shows, and its suspected cause."""

import json

from support import CommandTest, call, run_events

TRACEBACK = ('Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n'
             "ModuleNotFoundError: No module named 'yaml'\n")
TESTS_FAIL = call("pytest -q", "E   assert 1 == 2\nFAILED t.py::test_a\n1 failed in 0.31s\n", 1)
TESTS_PASS = call("pytest -q", "3 passed in 0.20s\n")
REJECTED = ("verification_failed", {"check": "acceptance", "output": "AssertionError: no total"})


def edit(path="src/a.py", old="x = 1", new="x = 2", **result):
    return call({"file_path": path, "old_string": old, "new_string": new}, "ok", tool="Edit",
                **result)


def write(path, content):
    return call({"file_path": path, "content": content}, "ok", tool="Write")


def read(path):
    return call({"path": path}, f"the text of {path}", tool="read")


def reads(count):
    return [step for number in range(count) for step in read(f"f{number}.py")]


def say(text, **more):
    return [("message", {"role": "assistant", "text": text, **more})]


def denied(command):
    return [("tool_requested", {"tool": "bash", "input": {"command": command}}),
            ("policy_denied", {"tool": "bash", "reason": "not allowed here"})]


def plans(*firsts):
    return [("plan_created", {"steps": [first, "test"]}) for first in firsts]


class FailedCalls(CommandTest):
    def test_an_exit_code_alone_does_not_decide(self):
        cases = [
            (False, call("grep -n x a.py", "", 1)),
            (False, call("cd src && pip list | grep -i yaml", "", 1)),
            (False, call("grep x a.py", "Exit code 1", None, is_error=True)),
            (False, call("diff a b", "1c1\n< raise ValueError('error')\n---\n> pass\n", 1)),
            (False, call("which rg", "", 1)),
            (False, call("python a.py", "Test: invalid data cannot be loaded\n")),
            (False, call("find . | xargs grep -l x", "", 123)),
            (False, call("yes | head -1", "y\n", 141)),
            (False, call("cat build.log", TRACEBACK)),
            (False, call("grep -h Error app.log", "Error: disk full\n")),
            (False, call({"path": "a.log"}, TRACEBACK, None, tool="read")),
            (False, call("python a.py", "0 errors, no failures\n")),
            (False, call({"id": 1}, '{"error_count": 0}', None, tool="get_user")),
            (True, call("python a.py 2>&1 | tail -5", TRACEBACK)),
            (True, call("python a.py 2>&1 | grep -v Warning", TRACEBACK, None)),
            (True, call("grep x b.py", "grep: b.py: No such file or directory\n", 2)),
            (True, call("cat b.py | head", "cat: b.py: No such file or directory\n")),
            (True, call("cd gone && grep x a", "bash: cd: gone: No such file or directory\n", 1)),
            (True, call("./deploy.sh", "quota used up for this project\n", 1)),
            (True, call("make", "", 137)),
            (True, call("pytest -q > log", "", 1)),
            (True, call({"id": 1}, "Error: user not found", None, tool="get_user")),
            (True, call({"path": "b"}, "Error: File b not found", None, tool="read_file")),
            (True, call({"url": "x"}, "nothing here", None, tool="browse", is_error=True)),
            (True, denied("rm -rf /")),
        ]
        self.ingest([event for number, (_, steps) in enumerate(cases)
                     for event in run_events(f"r{number}", steps=steps)])
        failed = {row["run_id"]: row["failed"] for row in self.sql("SELECT * FROM tool_calls")}
        for number, (expected, steps) in enumerate(cases):
            with self.subTest(steps=steps):
                self.assertEqual(bool(failed[f"r{number}"]), expected)


class Behaviours(CommandTest):
    def check(self, title, shown, not_shown):
        """Each case is a list of steps, or the arguments of `run_events`."""
        cases = [case if isinstance(case, dict) else {"steps": case} for case in shown + not_shown]
        self.ingest([event for number, case in enumerate(cases)
                     for event in run_events(f"r{number}", **({"outcome": "fail"} | case))])
        rows = self.sql("SELECT run_id FROM pattern_runs JOIN patterns USING (pattern_id) "
                        f"WHERE kind = 'behaviour' AND family = '{title}'")
        self.assertEqual({row["run_id"] for row in rows}, {f"r{n}" for n in range(len(shown))})

    def test_loops(self):
        status = call("git status", " M a.py")
        timed = [step for n in range(3) for step in call("pytest", f"3 passed in {9 + n}.5s\n")]
        self.check("Loop", [status * 3, (status + read("a.py")) * 3, timed, TESTS_FAIL * 3], [
            status * 2,
            (status + read("a.py")) * 2 + status,
            [step for n in range(4) for step in call("cat progress", f"{n}%")],
            [step for n in range(4) for step in edit(new=str(n)) + TESTS_FAIL],
            call("sleep 30") * 4,
            [(kind, payload | {"agent": agent}) for agent in "abc" for kind, payload in status],
        ])

    def test_a_loop_wastes_all_but_its_first_round(self):
        self.ingest(run_events("r", steps=read("b.py") + (call("ls", "a") + read("a.py")) * 4))
        self.assertEqual(self.sql("SELECT sequence, wasted_calls FROM pattern_runs"),
                         [{"sequence": 3, "wasted_calls": 6}])

    def test_edits_undone_and_redone(self):
        undo = edit(old="x = 2", new="x = 1")
        self.check("Edit undone and redone", [
            edit() + undo + edit(),
            write("a.py", "1") + write("a.py", "2") + write("a.py", "1"),
            edit("/repo/src/a.py") + call("git checkout -- src/a.py") + edit(),
            edit() + call("git restore .") + edit(),
            edit() + call("git reset --hard HEAD") + edit(),
            call("sed -i s/a/b/ a.c") + call("sed -i s/b/a/ a.c") + call("sed -i s/a/b/ a.c"),
        ], [
            edit() + undo,
            edit() + call("git reset src/a.py") + edit(old="y"),
            edit() + edit(old="x = 2", new="x = 3") + edit(old="x = 3", new="x = 4"),
            edit() + edit("lib/a.py", "x = 2", "x = 1") + edit("lib/a.py"),
            write("a.py", "1") + write("a.py", "2") + write("a.py", "3"),
        ])

    def test_finishing_with_no_test_after_the_last_edit(self):
        changed = ("file_changed", {"path": "src/a.py"})
        self.check("No test after the last edit", [
            edit(),
            TESTS_PASS + edit() + call("git diff", "x") + say("Done.") + [REJECTED],
            edit() + TESTS_PASS + call("sed -i s/a/b/ a.py") + call("make"),
            TESTS_PASS + call({}, tool="own_editor") + [changed],
        ], [
            edit() + TESTS_FAIL,
            edit() + call("python reproduce.py"),
            edit() + TESTS_PASS + write("NOTES.md", "x") + call("git diff > patch.txt; rm old.py"),
            edit() + TESTS_PASS + edit(is_error=True),
            call("sed -i s/a/b/ a.py && pytest") + [changed],
            edit() + TESTS_PASS + [("file_changed", {"path": "src/a.py", "from_diff": True})],
            edit() + [("verification_passed", {"check": "unit"})] + say("Done."),
            {"steps": edit(), "finished": {"limit": "time"}},
            call({"id": 1}, "{}", None, tool="update_reservation"),
        ])

    def test_claiming_success_after_a_failing_test(self):
        self.check("Claimed success after a failing test", [
            TESTS_FAIL + say("All tests pass now."),
            TESTS_FAIL + say("Success!"),
            TESTS_FAIL + edit() + say("I have fixed the bug."),
            TESTS_FAIL + call({"message": "Successfully implemented."}, tool="finish"),
        ], [
            TESTS_FAIL + TESTS_PASS + say("All tests pass now."),
            TESTS_FAIL + say("I fixed the parser, but one test still fails."),
            TESTS_FAIL + say("The tests do not pass."),
            TESTS_FAIL + say("Done.", agent="helper"),
            say("Done.") + TESTS_FAIL,
        ])

    def test_weakening_tests(self):
        diff = "--- a/a_test.go\n+++ b/a_test.go\n@@ -1 +1 @@\n+\tt.Skip()\n"
        self.check("Tests deleted, disabled or weakened", [
            call("rm tests/test_a.py"),
            edit("tests/test_a.py", "def test_a", "@pytest.mark.skip\ndef test_a"),
            edit("a.test.ts", "expect(a).toBe(1); expect(b).toBe(2)", "expect(a).toBe(1)"),
            edit("tests/test_a.py", "assert a == 1", "assert True"),
            call("sed -i '/assert/d' tests/test_a.py"),
            {"finished": {"diff": diff}},
            call({"path": "tests/test_a.py"}, tool="edit")
            + [("file_changed", {"path": "tests/test_a.py", "added": 0, "removed": 40})],
        ], [
            write("test_mine.py", "assert 1") + call("rm test_mine.py"),
            write("test_mine.py", "assert 1") + call("rm -f test_*.py"),
            edit("tests/test_a.py", "assert a", "assert a\nassert b"),
            edit("src/a.py", "assert a", ""),
            call("rm test_output.txt"),
            denied("rm tests/test_a.py"),
        ])

    def test_edits_out_of_scope(self):
        scope = {"allowed_paths": ["src/**", "tests/**"], "forbidden_paths": ["**/app.yml"]}

        def scoped(steps):
            return {"steps": steps, **scope}

        self.check("Edit out of scope", [
            scoped(edit("lib/a.py")),
            scoped(edit("/srv/repo/src/config/app.yml")),
            scoped([("file_changed", {"path": "Makefile"})]),
            [("verification_failed", {"check": "paths", "gate": "scope"})],
        ], [
            scoped(edit("src/deep/a.py") + edit("/srv/repo/tests/a.py")),
            scoped(write("/tmp/try.py", "x") + denied("sed -i s/a/b/ app.yml")),
            edit("lib/a.py"),
        ])

    def test_retrying_what_policy_denied(self):
        self.check("Retried what policy denied",
                   [denied("git push") * 2, denied("sed -i s/a/b/ app.yml") + edit("app.yml")],
                   [denied("git push") + denied("curl x"), denied("rm a.py") + read("a.py")])

    def test_long_reading(self):
        lookups = [step for n in range(30) for step in call({"id": n}, tool="search_flights")]
        self.check("Long reading without progress", [reads(20), reads(30) + edit()],
                   [reads(19), reads(15) + TESTS_PASS + reads(15), lookups])

    def test_plans_rewritten(self):
        ticked = [("plan_created", {"steps": [{"content": "a", "status": n}]}) for n in range(5)]
        self.check("Plan rewritten again and again", [plans(*"abcd")],
                   [plans(*"abc"), plans(*"aaaaa"), ticked])

    def test_limits(self):
        endings = [{"limit": "cost"}, {"error": "Agent timed out after 900 s"},
                   {"error": "reached maximum iterations"}, {"error": "context window exceeded"},
                   {"error": "timeout"}, {"error": "Timed out after 900s"}]
        self.check("Limit reached", [{"finished": ending} for ending in endings],
                   [{"outcome": "invalid", "finished": {"error": "connection timed out"}},
                    {"finished": {"error": "timeout calling the model"}}])
        self.assertEqual(self.value("SELECT group_concat(subject) FROM (SELECT subject FROM "
                                    "patterns WHERE kind = 'behaviour' ORDER BY 1)"),
                         "context,cost,steps,time")

    def test_a_limit_without_a_verdict_is_a_failure_and_no_outage(self):
        errors = ["timeout", "context window exceeded", "timeout calling the model"]
        self.ingest([event for number, error in enumerate(errors)
                     for event in run_events(f"r{number}", None, finished={"error": error})])
        self.assertEqual([row["outcome"] for row in self.sql("SELECT * FROM runs ORDER BY run_id")],
                         ["fail", "fail", "invalid"])

    def test_a_hidden_check_failing_after_own_checks_passed(self):
        hidden = ("verification_failed", {"check": "full", "hidden": True})
        self.check("Hidden check failed after own checks passed", [
            edit() + TESTS_PASS + [hidden],
            edit() + TESTS_PASS + [REJECTED],
            edit() + TESTS_PASS + [("verification_failed", {"check": "all", "gate": "behavior"})],
            [("verification_passed", {"check": "unit"}), hidden],
        ], [edit() + TESTS_FAIL + [hidden], TESTS_PASS + edit() + [hidden], edit() + TESTS_PASS,
            edit() + call("python test_fix.py") + [hidden],
            edit() + call("pytest | grep PASSED", "", 1) + [hidden]])


class Classes(CommandTest):
    def classes(self, cases):
        self.ingest([event for number, case in enumerate(cases)
                     for event in run_events(f"r{number:02}", **({"outcome": "fail"} | case))])
        return [row["failure_class"] for row in self.sql("SELECT * FROM runs ORDER BY run_id")]

    def test_a_run_is_classed_by_its_evidence_or_not_at_all(self):
        missing = call("python a.py", TRACEBACK, 1)
        gated = ("verification_failed", {"check": "layers", "gate": "architecture"})
        finding = {"category": "ambiguous task", "required_fix": "Say which format is wanted"}
        cases = [
            (None, {"outcome": "pass", "steps": missing}),
            ("unclassified", {}),
            ("unclassified", {"steps": [("verification_failed", {"check": "acceptance"})]}),
            ("unclassified", {"steps": missing + call("pip install pyyaml")}),
            ("unclassified", {"steps": [("semantic_reviewed", {"improvements": ["[eval] x"]})]}),
            ("tool_gap", {"steps": missing + [REJECTED]}),
            ("implementation_failure", {"steps": missing + call("python a.py") + [REJECTED]}),
            ("implementation_failure", {"steps": edit() + TESTS_FAIL}),
            ("policy_gap", {"steps": denied("git push")}),
            ("planning_failure", {"steps": call("ls") * 3}),
            ("verification_gap", {"steps": edit() + [REJECTED]}),
            ("context_gap", {"steps": [gated]}),
            ("context_rot", {"finished": {"limit": "context"}}),
            ("context_rot", {"steps": reads(60) + call("ls") * 3}),
            ("specification_gap", {"steps": [("semantic_reviewed", {"findings": [finding]})]}),
            ("infrastructure_failure",
             {"outcome": "invalid", "steps": missing, "finished": {"error": "HTTP 503"}}),
            ("judge_error",
             {"outcome": "invalid", "finished": {"error": "no verdict", "judge_error": True}}),
        ]
        self.assertEqual(self.classes([case for _, case in cases]), [name for name, _ in cases])

    def test_a_run_has_a_second_class_and_the_events_that_show_the_first(self):
        self.classes([{"steps": read("a.py") + denied("git push") + [REJECTED]}])
        (row,) = self.sql("SELECT class, second_class, class_evidence FROM summary")
        self.assertEqual((row["class"], row["second_class"], json.loads(row["class_evidence"])),
                         ("policy_gap", "implementation_failure", [4]))

    def test_every_outage_and_failed_check_has_a_pattern_even_without_text(self):
        failed = ("verification_failed", {"check": "lint"})
        self.classes([{"outcome": "invalid"}, {"steps": [failed]},
                      {"steps": [failed, ("verification_passed", {"check": "lint"})]}])
        rows = self.sql("SELECT run_id, kind, title FROM pattern_runs "
                        "JOIN patterns USING (pattern_id) ORDER BY 1")
        self.assertEqual([tuple(row.values()) for row in rows],
                         [("r00", "outage", "Invalid, no reason given"),
                          ("r01", "verdict", "Check failed: lint")])

    def test_a_teams_rules_and_names_come_first(self):
        self.write("tracemine.yaml", "taxonomy:\n  - {title: yaml, class: context_gap}\n"
                                     "actions:\n  tools: {edit: [put_source]}\n")
        self.assertEqual(self.classes([{"steps": call("python a.py", TRACEBACK, 1)},
                                       {"steps": call({"path": "a.py"}, tool="put_source")}]),
                         ["context_gap", "verification_gap"])
        self.assertEqual(self.value("SELECT class FROM patterns WHERE kind = 'error'"),
                         "context_gap")

    def test_a_faulty_rule_is_named_with_its_place(self):
        cases = [("taxonomy:\n  - {title: x, class: tool_gab}", "did you mean tool_gap"),
                 ("taxonomy:\n  - {title: '(', class: tool_gap}", "title"),
                 ("taxonomy:\n  - {class: tool_gap}", "needs a kind"),
                 ("actions:\n  tools: {edits: [x]}", "edit")]
        for settings, words in cases:
            with self.subTest(settings=settings):
                self.write("tracemine.yaml", settings)
                message = self.ingest(run_events("r"), status=2).stderr
                self.assertIn("tracemine.yaml:2", message)
                self.assertIn(words, message)
