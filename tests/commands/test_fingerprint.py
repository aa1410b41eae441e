"""`tracemine fingerprint`: same cause, same fingerprint."""

import gzip
import itertools
import json

from support import CommandTest, call, json_lines, run_events


def traceback(last_line):
    return f'Traceback (most recent call last):\n  File "a.py", line 3, in f\n    g\n{last_line}\n'


NO_FILE = "FileNotFoundError: [Errno 2] No such file or directory: "
SPAWN = "raise child_exception_type(errno_num, err_msg, err_filename)"
# Each list is one cause, and no two lists are the same cause.
CAUSES = [
    [traceback("ModuleNotFoundError: No module named 'flask'"),
     "test_a.py:1: in <module>\nE   ModuleNotFoundError: No module named 'flask'\n1 error in 0.1s"],
    [traceback("ModuleNotFoundError: No module named 'pandas'")],
    [traceback("StopIteration")],
    [traceback("KeyboardInterrupt")],
    [traceback("KeyError: 'a'"),
     traceback("KeyError: 'b'") + "\nThe above exception was the direct cause of the following "
     "exception:\n\n" + traceback("AssertionError: wrapped")],
    [traceback("NameError: name 'tax' is not defined"),
     traceback("NameError: name 'rowCount' is not defined. Did you mean: 'row_count'?")],
    ['Exception in thread "main" java.io.IOException: Stream closed\n\tat A.b(A.java:1)',
     'Exception in thread "main" java.lang.RuntimeException: no start\n\tat A.a(A.java:2)\n'
     "Caused by: java.lang.IllegalStateException: half way\n"
     "Caused by: java.io.IOException: Stream closed\n\t... 2 more"],
    ["Error: checksum differs",
     "Error: no start\n\nCaused by:\n    0: reading\n    1: checksum differs"],
    ["a.c:4:2: error: ‘qty’ undeclared (first use in this function)",
     "b.c:1:1: warning: unused variable\n/x/b.c:9:1: error: 'n2' undeclared (first use in this "
     "function)\nb.c:12:1: error: expected ';'\nmake: *** [Makefile:2: all] Error 1",
     traceback("subprocess.CalledProcessError: Command '['cc']' returned non-zero exit status 1.")
     + "c.c:4:2: error: 'z' undeclared (first use in this function)"],
    ["cc1: fatal error: orders.c: No such file or directory",
     "cc1: fatal error: stock.c: No such file or directory"],
    ["a.c:1:10: fatal error: sodium.h: No such file or directory"],
    ["make[1]: *** [Makefile:4: a] Error 3\nmake: *** [Makefile:2: b] Error 2",
     "make: *** [Makefile:9: c] Error 3"],
    ["make: *** [Makefile:9: c] Error 4"],
    ["run.sh: line 2: 411 Segmentation fault      ./orders 7",
     "make: *** [Makefile:2: run] Segmentation fault (core dumped)"],
    ["cat: orders: No such file or directory", "cat: /tmp/x1/a.py: No such file or directory"],
    ["cat: orders: Permission denied"],
    ["./a.go:3:2: undefined: amount", "# app\n./b.go:9:1: undefined: rowLimit"],
    ["open stock: no such file or directory",
     "error: start: open a/b.txt: no such file or directory"],
    ["model API answered HTTP 429 Too Many Requests (request req_ab12)",
     "model API answered HTTP 429 Too Many Requests (request req_ffee)"],
    ["model API answered HTTP 503 Service Unavailable (request req_ab12)"],
    ["Error: flight HAT030 not available on date 2024-05-13",
     "Error: flight HAT9 not available on date 2025-01-01"],
    ["Error: user not found"],
    ["Error: reservation not found"],
    ["Error: 接続できません"],
    ["Error: 容量が足りません"],
    ["E   AssertionError: E001 is not as specified",
     "E   AssertionError: fix-login is not as specified"],
    ["E   AssertionError: field missing in export"],
    ["E   AssertionError: field missing in response"],
    ["java.lang.AssertionError: wrong total ==> expected: <a> but was: <1>",
     "java.lang.AssertionError: wrong total ==> expected: <b> but was: <2>"],
    ["java.lang.AssertionError: wrong owner ==> expected: <a> but was: <1>"],
    ["No replacement was performed, old_str `a = 1\nb = 2` did not appear verbatim in /a.py.",
     "<tool_use_error>String to replace not found in file.\nString: x</tool_use_error>"],
    ["frob: unknown variable basket in module shop",
     "frob: unknown variable user in module mail_2"],
    ["frob: cannot find package left"],
    ["frob: cannot find package right"],
    ["frob: child ended with exit code 2"],
    ["frob: child ended with exit code 3"],
    # Names that are also words of error messages.
    [f"./a.go:3:2: {name} declared but not used" for name in ("tax", "value", "offset")],
    [f"a.sh: line 2: {name}: unbound variable" for name in ("tax", "output", "count")],
    [f"fatal: The current branch {name} has no upstream branch." for name in ("fix-2", "main")],
    ["Error: cannot open input file"],
    ["Error: cannot open output file"],
    # Counts, places and command lines.
    [traceback("TypeError: f() missing 1 required positional argument: 'a'"),
     traceback("TypeError: g() missing 2 required positional arguments: 'a' and 'b'")],
    [traceback("IndentationError: unexpected indent"),
     "Sorry: IndentationError: unexpected indent (a.py, line 6)"],
    [f"a.rb:1:in `system': Command failed with exit 2: {line} (RuntimeError)"
     for line in ("sync", "sh -c 'a b' orders")],
    *([f"Error: Command failed: {line}\n    at f (a.js:1:2) {{\n  status: {status},\n}}"
       for line in ("sync", "sh a.sh")] for status in (2, 3)),
    ["exit status 3\nexit status 1\nmake: *** [Makefile:2: a] Error 1", "exit status 3"],
    ["ERROR 1146 (42S02) at line 4: Table 'a.b' doesn't exist",
     "ERROR 1146 (42S02): Table 'c.d' doesn't exist"],
    ["Parse error near line 2: no such table: users", "Error: in prepare, no such table: users"],
    ["ERROR:\nInvalid `new_str` parameter: a = 1", "Invalid `new_str` parameter: # cast it"],
    ["    a_test.go:3: total is 7, want 1",
     "    a_test.go:2: starting\n    a_test.go:3: total is 9, want 1"],
    # Details that are the cause.
    [traceback(NO_FILE + "'sox'"), traceback(NO_FILE + "'a.csv'")],
    *([traceback(f"    {SPAWN}\n{NO_FILE}'{name}'"), f">   {SPAWN}\nE   {NO_FILE}'{name}'"]
      for name in ("sox", "dot")),
    *(["* What went wrong:\n> Could not resolve all files for configuration ':compile'.\n"
       f"   > Cannot resolve external dependency org.example:{name}:1.9 because no repositories"]
      for name in ("gson", "guava")),
    *([f"==7==ERROR: AddressSanitizer: {kind} on address 0x6150 at pc 0x560b"]
      for kind in ("heap-use-after-free", "heap-buffer-overflow")),
    *([f"Error: reading manifest latest in a/b: StatusCode: {status}, "] for status in (403, 404)),
    *([f"a.cs(1,7): error CS0246: The type or namespace name '{name}' could not be found"]
      for name in ("Serilog", "Dapper")),
    [f"a.cs(4,9): error CS0246: The type or namespace name '{name}' could not be found"
     for name in ("Order", "Stock")],
    *([f"[ERROR] [ERROR] Some problems were encountered while processing the POMs:\n[FATAL] {why}"]
      for why in ("'version' is missing. @ line 1, column 10", "Non-parseable POM a.xml")),
    *([f"not ok 1 - a\n  ---\n  failureType: 'testCodeFailure'\n  error: {why}"]
      for why in ("|-\n    Expected values to be strictly equal:", "'total is not defined'")),
    *([json.dumps({"a": {"message": "ok", "passed": True}, "b": {"message": why, "passed": False}})]
      for why in ("wrong summary", "extra output")),
]

NOISE = ("INFO registered error handler 7\nab12cd3 Fix error handling\nsrc/errors.c\n"
         "a.py:3: DeprecationWarning: this cannot last\ntest_a.py::test_error PASSED\n")
PRESENTATIONS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "colour": lambda text: "\x1b[31m" + text.replace(":", "\x1b[0m:"),
    "timestamps": lambda text: "".join(f"2027-01-02T03:04:05.678Z {line}\n"
                                       for line in text.splitlines()),
    "noise": lambda text: f"{NOISE}{text}\n{NOISE}",
    "exit line": lambda text: f"{text}\n\nProcess exited with code 1\n",
}


class FingerprintTest(CommandTest):
    def prints(self, texts, **fields):
        records = [{"id": n, "text": text, **fields} for n, text in enumerate(texts)]
        printed = self.tracemine("fingerprint", stdin=json_lines(records)).stdout
        return [json.loads(line) for line in printed.splitlines()]

    def ids(self, texts, **fields):
        return [row["fingerprint"] for row in self.prints(texts, **fields)]

    def test_a_cause_has_one_fingerprint_of_its_own(self):
        rows = iter(self.prints(itertools.chain(*CAUSES)))
        seen = {}
        for texts in CAUSES:
            with self.subTest(texts[0]):
                found = {(row["fingerprint"], row["title"])
                         for row in itertools.islice(rows, len(texts))}
                self.assertEqual(len(found), 1, found)
                self.assertEqual(seen.setdefault(found.pop(), texts[0]), texts[0])

    def test_presentation_never_matters(self):
        texts = list(itertools.chain(*CAUSES))
        plain = self.prints(texts)
        for name, present in PRESENTATIONS.items():
            with self.subTest(name):
                self.assertEqual([row["title"] for row in self.prints(map(present, texts))],
                                 [row["title"] for row in plain])

    def test_the_order_of_failing_tests_does_not_matter(self):
        reports = {
            "pytest": ["E   assert 1 == 2\n", "E   KeyError: 'a'\n", "E   ValueError: too wide\n"],
            "unittest": [traceback("AssertionError: 1 != 2"), traceback("OSError: shut"),
                         traceback("ValueError: too wide")],
            "JUnit": ["java.lang.AssertionError: no total\n", "java.io.IOException: shut\n",
                      "java.lang.RuntimeException: a\nCaused by: java.io.EOFException: early\n"],
            "go test": ["    a_test.go:3: sum is off\n", "    a_test.go:9: list is empty\n"],
        }
        for runner, failures in reports.items():
            with self.subTest(runner):
                orders = ["____\n".join(order) for order in itertools.permutations(failures)]
                self.assertEqual(len(set(self.ids(orders))), 1)

    def test_a_missing_dependency_is_the_subject_of_its_family(self):
        cases = [
            ("ModuleNotFoundError: No module named 'yaml'", "Missing Python module", "yaml"),
            ("ERROR: No matching distribution found for left==1", "Missing Python package", "left"),
            ("Error: Cannot find module '@a/b'", "Missing Node.js module", "@a/b"),
            ("npm error 404 Not Found - GET https://example.org/pad - Not found",
             "Missing npm package", "pad"),
            ("/usr/bin/ld: cannot find -lz: No such file or directory", "Missing C library", "z"),
            ("A.java:1: error: package org.junit does not exist",
             "Missing Java package", "org.junit"),
            ("a.go:3:8: no required module provides package example.org/mux; to add it:",
             "Missing Go package", "example.org/mux"),
            ("error[E0463]: can't find crate for `rand`", "Missing Rust crate", "rand"),
            ("a.rb:1:in `require': cannot load such file -- pg (LoadError)",
             "Missing Ruby gem", "pg"),
            ("Can't locate DBI.pm in @INC (@INC contains: /a) at a.pl line 1.",
             "Missing Perl module", "DBI"),
            ("E: Unable to locate package jq", "Missing system package", "jq"),
            ("zsh:1: command not found: rg", "Missing command", "rg"),
            ("/bin/sh: 1: rg: not found", "Missing command", "rg"),
            ("make: rg: No such file or directory", "Missing command", "rg"),
        ]
        for (text, family, subject), row in zip(cases, self.prints(case[0] for case in cases)):
            with self.subTest(text):
                self.assertEqual((row["family"], row["subject"], row["class"]),
                                 (family, subject, "tool_gap"))

    def test_a_class_is_given_only_where_the_cause_is_plain(self):
        cases = {
            "curl: (22) The requested URL returned error: 503": "infrastructure_failure",
            "cp: error writing 'a': No space left on device": "infrastructure_failure",
            "write to /a/b.yml is outside the allowed paths": "policy_gap",
            "a.ts(1,2): error TS2304: Cannot find name 'x'.": "implementation_failure",
            "cat: a: No such file or directory": None,
        }
        self.assertEqual([row["class"] for row in self.prints(cases)], list(cases.values()))

    def test_only_a_tools_own_report_is_certain(self):
        reports = [traceback("KeyError: 1"), '  File "a.py", line 3, in f\n    g()\nKeyError: 1',
                   "..F\n==== 1 failed, 2 passed in 0.1s ====", "--- FAIL: TestSum (0.00s)",
                   "Tests run: 3, Failures: 1, Errors: 0", "Error: user not found",
                   "ok\nbash: rg: command not found"]
        mentions = ['def f():\n    raise ValueError("Error: no")\n',
                    '    """\n    Traceback (most recent call last):\n    ValueError: no\n    """',
                    "@@ -1 +1,2 @@\n+Traceback (most recent call last):\n+KeyError: 1",
                    "a.log:12:Traceback (most recent call last):", "src/a.py:7:except KeyError:",
                    '     3\tprint("fatal: no way")', "Raises\n------\nValueError: if it is empty",
                    "Tests run: 3, Failures: 0, Errors: 0", "==== 3 passed, 1 xfailed in 0.1s ===="]
        for text, row in zip(reports + mentions, self.prints(reports + mentions)):
            with self.subTest(text):
                self.assertEqual(row["evidence"] == "certain", text in reports)
        self.assertEqual([row["evidence"] for row in self.prints(["", "3 files"], exit_code=1)],
                         ["none", "none"])

    def test_the_exit_code_counts_only_where_the_text_says_nothing(self):
        texts = ["", "step 3 of 9", "cat: a: Is a directory"]
        one, killed = self.ids(texts, exit_code=1), self.ids(texts, exit_code=137)
        self.assertEqual([a == b for a, b in zip(one, killed)], [False, False, True])
        self.assertEqual(killed[0], killed[1])

    def test_the_fingerprint_is_the_pattern_id_in_a_store(self):
        text = "built\n" * 9000 + traceback("KeyError: 'a'") + "cleaned\n" * 9000
        self.ingest(run_events("r", "fail", call("python a.py", text, 1), case_id="c"))
        self.assertEqual([self.value("SELECT pattern_id FROM tool_calls")], self.ids([text]))

    def test_texts_are_redacted_first(self):
        (row,) = self.prints(["Error: cannot find package " + "ghp_" + "aB3x" * 9])
        self.assertNotIn("aB3x", json.dumps(row))

    def test_bad_lines_are_named_and_the_rest_is_printed(self):
        self.write("in.jsonl", '\ufeff{"id": "a", "text": ""}\r\n{"id": ]}\n\n{"id": "b"}\n7\n'
                   '{"text": "", "exit_code": "x"}\n{"text": "no id"}\n')
        done = self.tracemine("fingerprint", "in.jsonl", status=2)
        self.assertEqual([json.loads(line)["id"] for line in done.stdout.splitlines()], ["a", 7])
        for place in ("2: ", '4: "text"', "5: ", '6: "exit_code"'):
            self.assertIn(f"in.jsonl:{place}", done.stderr)
        self.assertIn("gone", self.tracemine("fingerprint", "gone", status=2).stderr)

    def test_plain_logs_and_every_format(self):
        self.write("a.log.gz", gzip.compress(b"\xff\nbash: rg: command not found\n"))
        (row,) = self.tables("fingerprint", "--text", "a.log.gz")["fingerprints"]
        self.assertEqual((row["id"], row["title"]), ("a.log.gz", "Missing command: rg"))
        for name in ("table", "csv", "markdown"):
            printed = self.tracemine("fingerprint", "--text", "a.log.gz", "--format", name).stdout
            self.assertIn(row["fingerprint"], printed)

    def test_a_teams_rule_wins(self):
        self.write("tracemine.yaml", "fingerprints:\n"
                   "  - {id: seat, pattern: 'no seat for (?<subject>\\w+)', family: No licence,\n"
                   "     class: infrastructure_failure, certain: true}\n")
        row, other = self.prints([traceback("OSError: \x1b[1mno seat for cad"), "fine"])
        self.assertEqual([row[key] for key in ("title", "rule", "class", "evidence")],
                         ["No licence: cad", "seat", "infrastructure_failure", "certain"])
        self.assertEqual(other["rule"], "general")

    def test_a_bad_rule_is_refused_with_its_place(self):
        cases = {"- {id: a, pattern: '('}": "not a regular expression",
                 "- {id: a}": "needs an id and a pattern",
                 "- {id: a, pattern: 'x*'}": "every output",
                 "- {id: a, pattern: x, class: luck}": "tool_gap",
                 "- {id: a, patern: x}": "pattern",
                 "[{id: a, pattern: x}, {id: a, pattern: y}]": "twice",
                 "id: a": "a list"}
        for rules, cause in cases.items():
            with self.subTest(rules):
                self.write("tracemine.yaml", f"fingerprints:\n  {rules}\n")
                said = self.tracemine("fingerprint", status=2).stderr
                self.assertRegex(said, r"tracemine\.yaml:[12]: ")
                self.assertIn(cause, said)
