"""`sql`: what it answers, what it refuses, its functions, named queries and shell."""

import json
import random
import re
import sqlite3
import statistics
import subprocess

from support import CommandTest, call, program, run_events
from terminal import Terminal

MISSING = "ModuleNotFoundError: No module named 'yaml'"
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "


def night():
    failing = [*call("python app.py", MISSING, 1, duration_ms=900),
               ("policy_denied", {"call_id": "net", "tool": "bash", "reason": "no network"}),
               ("file_changed", {"path": "app.py"}),
               ("verification_failed", {"check": "unit", "output": "AssertionError: total"})]
    runs = [("a1", "pass", "old", "007", call("ls", "app.py", duration_ms=100), 1.0),
            ("a2", "fail", "old", "007", failing, 2.0),
            ("b1", "fail", "new", "8", failing, 4.0)]
    return [event for run_id, outcome, harness, case, steps, cost in runs
            for event in run_events(run_id, outcome, steps, {"cost_usd": cost}, harness=harness,
                                    case_id=case, batch="night", suite="shop")]


class SqlTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.ingest(night())

    def one(self, expression):
        return self.tables("sql", f"SELECT {expression} AS x")[0]["x"]


class Queries(SqlTest):
    def test_json_is_what_sqlite3_prints(self):
        query = "SELECT run_id, score, cost_usd, 'a\"é' AS t, 1 << 62 AS n FROM runs ORDER BY 1"
        stock = subprocess.run(["sqlite3", "-json", self.db, query], capture_output=True)
        self.assertEqual(self.tables("sql", query), json.loads(stock.stdout))

    def test_no_rows_in_each_format(self):
        expected = {"json": "[]\n", "csv": "run_id\n", "table": "No rows.\n"}
        for name, text in expected.items():
            done = self.tracemine("sql", "SELECT run_id FROM runs WHERE 0", "--format", name)
            self.assertEqual(done.stdout, text)

    def test_sql_comes_from_a_file_or_standard_input_however_it_was_saved(self):
        query = "-- how many?\r\nSELECT count(*) AS n FROM runs;\r\n-- the end"
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            path = self.write("q.sql", query.encode(encoding))
            self.assertEqual(self.tables("sql", "--file", path), [{"n": 3}])
            self.assertEqual(self.tables("sql", path), [{"n": 3}])
        self.assertEqual(self.tables("sql", stdin=query), [{"n": 3}])
        self.assertEqual(self.tables("sql", "-", stdin=f"\ufeff{query}"), [{"n": 3}])

    def test_no_row_is_lost_or_doubled_where_pages_meet(self):
        for count in (999, 1000, 1001, 2500):
            query = f"{ENDLESS} SELECT i FROM n LIMIT {count}"
            expected = list(range(1, count + 1))
            self.assertEqual([row["i"] for row in self.tables("sql", query)], expected)
            for name, headings in (("csv", 1), ("markdown", 2)):
                lines = self.tracemine("sql", query, "--format", name).stdout.splitlines()
                self.assertEqual([int(line.strip("| ")) for line in lines[headings:]], expected)

    def test_an_endless_answer_streams_and_a_closed_pipe_is_quiet(self):
        with subprocess.Popen([program(), "sql", f"{ENDLESS} SELECT i FROM n", "--format", "csv"],
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              env=self.environment()) as process:
            self.assertEqual([process.stdout.readline() for _ in "ab"], [b"i\n", b"1\n"])
            process.stdout.close()
            self.assertEqual(process.stderr.read(), b"")

    def test_nothing_can_be_changed_or_written(self):
        before, files = self.db.read_bytes(), set(self.folder.iterdir())
        for statement in ("DELETE FROM run", "DROP VIEW runs", "CREATE TEMP TABLE t (x)",
                          "ATTACH 'other.db' AS other", "VACUUM INTO 'copy.db'", "VACUUM",
                          "PRAGMA query_only = OFF", "PRAGMA user_version = 9",
                          "PRAGMA journal_mode = DELETE", "PRAGMA writable_schema = ON", "COMMIT",
                          "REINDEX", "ANALYZE", "SELECT load_extension('none')",
                          "WITH x AS (SELECT 1) UPDATE summary SET outcome = 0",
                          "SELECT 1; DELETE FROM event"):
            for selection in ([], ["--harness", "old"]):
                with self.subTest(statement, selection=selection):
                    self.tracemine("sql", statement, *selection, status=2)
        self.assertEqual(self.db.read_bytes(), before)
        self.assertEqual(set(self.folder.iterdir()), files)

    def test_the_selection_narrows_every_view(self):
        for view in ("runs", "attempts", "trace_event", "tool_calls", "pattern_runs"):
            rows = self.tables("sql", f"SELECT DISTINCT run_id FROM {view}", "--harness", "new")
            self.assertEqual(rows, [{"run_id": "b1"}], view)
        self.assertEqual(self.tables("sql", "SELECT * FROM patterns WHERE kind = 'error'",
                                     "--outcome", "pass"), [])
        self.assertIn("Did you mean 'new'?",
                      self.tracemine("sql", "SELECT * FROM runs", "--harness", "nwe").stderr)

    def test_faults_name_their_cause(self):
        for words, cause in ((["SELECT nope FROM runs"], "no such column: nope"),
                             (["SELECT :x"], "--param x=VALUE"),
                             (["SELECT 'a' REGEXP '('"], "not a regular expression"),
                             (["SELECT percentile(1, 101)"], "from 0 to 100"),
                             (["SELECT median(run_id) FROM runs"], "finite numbers"),
                             (["missing.sql"], "missing.sql"),
                             (["--run", "flaky_case"], "did you mean 'flaky_cases'"),
                             (["--run", "batches", "--param", "limt=1"], "did you mean 'limit'"),
                             (["--run", "case_history"], "--param case=VALUE"),
                             (["--schema", "run"], "did you mean 'runs'")):
            self.assertIn(cause, self.tracemine("sql", *words, status=2).stderr)

    def test_filters_on_the_views_scan_no_large_table(self):
        large = "run|summary|event|request|answer|text|call|hit|pattern|verdict|borrowed_event"
        for query in ("runs WHERE run_id = 'a'", "runs WHERE batch = 'a'",
                      "runs WHERE date_ms > 5", "runs WHERE case_id = 'a'",
                      "trace_event WHERE run_id = 'a'", "tool_calls WHERE run_id = 'a'",
                      "tool_calls WHERE pattern_id = 'a'", "pattern_runs WHERE run_id = 'a'",
                      "pattern_runs WHERE pattern_id = 'a'", "patterns WHERE pattern_id = 'a'",
                      "verdicts WHERE run_id = 'a'",
                      "runs JOIN tool_calls USING (run_id) WHERE batch = 'a'",
                      "pattern_runs JOIN runs USING (run_id) WHERE pattern_id = 'a'"):
            plan = [row["detail"] for row in
                    self.tables("sql", f"EXPLAIN QUERY PLAN SELECT * FROM {query}")]
            scans = [step for step in plan if re.match(rf"SCAN ({large})\b", step)]
            with self.subTest(query):
                self.assertEqual(scans, [], plan)


class Functions(SqlTest):
    def test_published_values(self):
        for expression, expected in (("wilson_low(8, 10)", 0.4902), ("wilson_high(8, 10)", 0.9433),
                                     ("pass_hat_k(5, 4, 3)", 0.4), ("mcnemar_p(3, 0)", 0.25),
                                     ("pass_at_k(10, 3, 2)", 1 - 21 / 45)):
            self.assertAlmostEqual(self.one(expression), expected, 4, expression)

    def test_what_is_undefined_is_null(self):
        for expression in ("wilson_low(0, 0)", "wilson_high(NULL, 3)", "wilson_low('x', 3)",
                           "pass_at_k(2, 1, 3)", "mcnemar_p(-1, 2)", "median(NULL)",
                           "NULL REGEXP 'a'", "(SELECT median(score) FROM runs WHERE 0)"):
            self.assertIsNone(self.one(expression), expression)

    def test_percentiles_agree_with_python(self):
        chance = random.Random(9)
        for size in (2, 7, 100):
            values = [chance.randint(-50, 50) for _ in range(size)]
            query = "SELECT median(value) AS m, percentile(value, 95) AS p FROM json_each(:v)"
            (row,) = self.tables("sql", query, "--param", f"v={json.dumps([*values, None])}")
            self.assertEqual(row["m"], statistics.median(values))
            self.assertAlmostEqual(row["p"], statistics.quantiles(values, n=20,
                                                                  method="inclusive")[-1])

    def test_regexp_matches_characters(self):
        self.assertEqual([self.one(f"'naïve 42' REGEXP '{pattern}'")
                          for pattern in (r"^na.ve \d+$", "(?i)NA", "x")], [1, 1, 0])


class Catalog(SqlTest):
    def test_the_schema_explains_every_column_of_every_view(self):
        explained = {}
        for row in self.tables("sql", "--schema")["columns"]:
            self.assertTrue(row["meaning"])
            explained.setdefault(row["view"], set()).add(row["column"])
        self.assertLessEqual({"runs", "trace_event", "tool_calls", "patterns", "pattern_runs",
                              "proposals"}, set(explained))
        for view, columns in explained.items():
            real = {row["name"] for row in self.sql(f"PRAGMA table_info({view})")}
            self.assertEqual(columns, real, view)

    def test_every_named_query_has_a_question_and_finds_something(self):
        pattern = self.value("SELECT pattern_id FROM patterns WHERE title LIKE '%yaml%'")
        values = {"text": "no MODULE", "regex": r"app\.py", "pattern": pattern, "case": "007"}
        queries = self.tables("sql", "--list")["queries"]
        self.assertGreaterEqual(len(queries), 15)
        for query in queries:
            given = [f"--param={name}={values[name]}" for name in query["parameters"].split()
                     if "=" not in name]
            with self.subTest(query["name"]):
                self.assertIn("?", query["question"])
                self.assertTrue(self.tables("sql", "--run", query["name"], *given))

    def test_named_queries_give_the_figures_worked_by_hand(self):
        for name, columns, expected in (
                ("cost_per_solved", ("harness", "usd_per_pass"), [("old", 3.0), ("new", None)]),
                ("flaky_cases", ("case_id", "trials", "passed"), [("007", 2, 1)]),
                ("never_passed", ("case_id",), [("8",)]),
                ("pass_at_k", ("harness", "pass_at_k", "pass_hat_k"),
                 [("new", None, None), ("old", 1.0, 0.0)]),
                ("slowest_tools", ("tool", "calls", "median_ms"), [("bash", 3, 900)]),
                ("first_errors", ("run_id", "sequence"), [("a2", 2), ("b1", 2)])):
            rows = self.tables("sql", "--run", name)
            self.assertEqual([tuple(row[column] for column in columns) for row in rows], expected)

    def test_the_teams_queries_are_found_from_the_settings_and_win(self):
        self.write("team/tracemine.yaml", "queries: asked\n")
        self.write("team/asked/batches.sql",
                   "\ufeff-- Ours?\r\n-- :n = 5\r\nSELECT :n + 1 AS n, typeof(:n) AS type")
        run = ("sql", "--config", "team/tracemine.yaml", "--run", "batches")
        self.assertEqual(self.tables(*run), [{"n": 6, "type": "integer"}])
        self.assertEqual(self.tables(*run, "--param", "n=0.5"), [{"n": 1.5, "type": "real"}])
        self.assertEqual(self.tables(*run, "--param", "n=007")[0]["type"], "text")


class Shell(SqlTest):
    def shell(self):
        # libedit never frees the names of the editing functions that are added to it.
        leaks = self.write("known-leaks", "leak:wcsdup\n")
        return Terminal([program(), "sql", "--format", "csv"], cwd=self.folder,
                        env=self.environment(TERM="xterm", HOME=str(self.folder),
                                             LSAN_OPTIONS=f"suppressions={leaks}"))

    def ask(self, shell, keys, answer):
        shell.until("tracemine> ")
        self.assertTrue(shell.is_editing())
        shell.type(keys)
        shell.until(answer)

    def test_completion_history_and_statements_of_several_lines(self):
        with self.shell() as shell:
            self.ask(shell, "SELECT 400 + count(*)\nFROM tool_calls WHERE exit_c\t = 0;\n", "401")
            self.ask(shell, "SELECT 70 * 11;\n", "770")
            self.ask(shell, "\x1b[A\n", "770")
            self.ask(shell, ".run never_p\t\n", "shop,8,1,1")
            self.ask(shell, "SELECT nope;\n", "no such column")
            self.ask(shell, "\x04", "\n")
            shell.rest()
            self.assertEqual(shell.process.returncode, 0)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()),
                         ["known-leaks", "traces.db"])

    def test_ctrl_c_ends_a_query_or_a_line_but_not_the_shell(self):
        with self.shell() as shell:
            self.ask(shell, f"{ENDLESS} SELECT i FROM n;\n", "\n1500")
            shell.type("\x03")
            shell.until("Interrupted")
            self.ask(shell, "SELECT half a", "half a")
            shell.type("\x03")
            self.ask(shell, "SELECT 70 * 11;\n", "770")
            self.ask(shell, f"{ENDLESS} SELECT i FROM n;\n", "\n1500")
            shell.type("\x03")
            shell.until("Interrupted")

    def test_an_idle_shell_holds_no_transaction_and_sees_new_runs(self):
        with self.shell() as shell:
            self.ask(shell, "SELECT 500 + count(*) FROM runs;\n", "503")
            self.ingest(run_events("late"))
            other = sqlite3.connect(self.db, timeout=0)
            self.addCleanup(other.close)
            self.assertEqual(other.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0], 0)
            self.ask(shell, "SELECT 500 + count(*) FROM runs;\n", "504")
