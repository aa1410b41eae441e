"""Result tables and home-grown SQLite traces."""

import csv
import gzip
import io
import json
import sqlite3

from support import START_MS, CommandTest, json_lines, run_events

HEADER = ["case", "trial", "harness", "verdict", "cost", "input_tokens", "date", "error"]
ROWS = [["E1", "1", "h", "pass", "0.5", "12345", "2027-01-13", ""],
        ["E1", "2", "h", "fail", "1.234", "900", "2027-01-02", "expected 3, got\n\"4\""],
        ["é 2", "1", "h", "", "", "", "2027-01-02", "HTTP 503"]]
DAY_MS = 86_400_000
WANTED = [("E1", 1, "h", "pass", 0.5, 12345, START_MS + 12 * DAY_MS),
          ("E1", 2, "h", "fail", 1.234, 900, START_MS + DAY_MS),
          ("é 2", 1, "h", "invalid", None, None, START_MS + DAY_MS)]


def table(rows=None, header=None, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n",
                       **dialect}).writerows([header or HEADER, *(rows or ROWS)])
    return out.getvalue()


def respelled(**spellings):
    return [[spellings.get(name, {}).get(cell, cell) for name, cell in zip(HEADER, row)]
            for row in ROWS]


class Tables(CommandTest):
    def results(self, db=None):
        return [tuple(row.values()) for row in self.sql(
            "SELECT case_id, trial, harness, outcome, cost_usd, input_tokens, date_ms FROM runs "
            "ORDER BY case_id, trial", db)]

    def test_ordinary_ways_of_saving_give_the_same_runs(self):
        records = [{name: cell or None for name, cell in zip(HEADER, row)} for row in ROWS]
        forms = {
            "plain":
            table(), "tabs":
            table(delimiter="\t"), "bom":
            "\ufeff" + table(), "crlf":
            table(lineterminator="\r\n"), "quoted":
            table(quoting=csv.QUOTE_ALL), "utf-16":
            table(delimiter="\t").encode("utf-16"), "gzip":
            gzip.compress(table().encode()), "title":
            "Nightly results, January\n\n" + table() + ",,,,,,,\n\nTotal,,,0.5,1.734,,,\n",
            "joined":
            table(ROWS[:1]) + table(ROWS[1:]), "headings":
            table(header=[
                "Task ID", "Trial", "Agent", "PASSED", "Cost (USD)", "Prompt Tokens", "Date",
                "Error message"
            ]), "words":
            table(respelled(verdict={"pass": " TRUE ", "fail": "Unresolved"})), "digits":
            table(respelled(verdict={"pass": "1", "fail": "0.0"})), "european":
            table(
                respelled(cost={"0.5": "0,50", "1.234": "1,234"}, input_tokens={"12345": "12.345"},
                          date={"2027-01-13": "13/01/2027", "2027-01-02": "02/01/2027"}),
                delimiter=";"), "american":
            table(
                respelled(cost={"0.5": "$0.50"}, input_tokens={"12345": "12,345"},
                          date={"2027-01-13": "1/13/2027", "2027-01-02": "Jan 2, 2027"})), "serial":
            table(respelled(date={"2027-01-13": "46400", "2027-01-02": "46389"})), "array":
            json.dumps(records, indent=1), "lines":
            "\n".join(map(json.dumps, records)), "wrapped":
            json.dumps({"title": "night", "results": records})
        }
        for name, content in forms.items():
            with self.subTest(name):
                self.tracemine("--db", f"{name}.db", "ingest", self.write(name, content))
                self.assertEqual(self.results(self.folder / f"{name}.db"), WANTED)

    def test_the_error_of_a_failure_is_its_evidence(self):
        self.tracemine("ingest", "-", stdin=table())
        payload = self.value(
            "SELECT payload_json FROM trace_event WHERE event_type = 'verification_failed'")
        self.assertEqual(json.loads(payload)["output"], ROWS[1][-1])

    def test_what_is_ambiguous_names_the_option_that_settles_it(self):
        self.write("t.csv", "case;passed;cost;date\nE1;yes;1,234;\nE2;no;;01/02/2027\nE3;no;;\n")
        done = self.tracemine("ingest", "t.csv", status=2)
        self.assertRegex(done.stderr,
                         r"t.csv:2: cost: .*--decimal.*\nt.csv:3: date: .*--date-order")
        self.tracemine("ingest", "t.csv", "--decimal", "comma", "--date-order", "dmy")
        rows = self.sql("SELECT cost_usd, date_ms, batch FROM runs ORDER BY case_id")
        self.assertEqual((len(rows), rows[0]["cost_usd"], rows[1]["date_ms"], rows[1]["batch"]),
                         (3, 1.234, START_MS + 31 * DAY_MS, "t"))

    def test_a_mended_or_grown_table_adds_only_what_is_new(self):
        self.write("t.csv", "case,result\nE1,pass\nE2,maybe\nE1,pass\n")
        self.assertIn("t.csv:3: result: 'maybe' is no verdict",
                      self.tracemine("ingest", "t.csv", status=2).stderr)
        self.write("t.csv", "case,result\r\nE1,pass\r\nE2,fail\r\nE1,pass\r\nE3,pass\r\n")
        self.assertEqual(self.tables("ingest", "t.csv")["ingested"][0]["runs"], 2)
        self.assertEqual(self.sql("SELECT batch, count(*) AS n FROM runs GROUP BY 1"),
                         [{"batch": "t", "n": 4}])

    def test_new_results_under_an_old_name_and_equal_ones_in_another_batch_are_new_runs(self):
        self.tracemine("ingest", self.write("t.csv", "case,result\nE1,pass\nE2,fail\n"))
        self.tracemine("ingest", self.write("t.csv", "case,result\nE1,pass\nE2,pass\n"))
        self.tracemine("ingest", self.write("copy.csv", "case,result\nE1,pass\nE2,pass\n"))
        self.tracemine("ingest", "t.csv", "--batch", "again")
        self.assertEqual([
            tuple(row.values()) for row in self.sql("SELECT batch, count(*) FROM runs GROUP BY 1")
        ], [("again", 2), ("t", 2), ("t-2", 2)])

    def test_map_names_columns_and_a_score_passes_where_it_is_told_to(self):
        self.write("t.csv", "Aufgabe,Punkte\nA,0.9\nB,0.4\n")
        self.assertIn("--map case=", self.tracemine("ingest", "t.csv", status=2).stderr)
        self.tracemine("ingest", "t.csv", "--map", "case=aufgabe", "--map", "verdict=Punkte",
                       "--pass-at", "0.8")
        self.assertEqual([
            tuple(row.values())
            for row in self.sql("SELECT outcome, score FROM runs ORDER BY case_id")
        ], [("pass", 0.9), ("fail", 0.4)])

    def test_a_table_judges_stored_runs_by_id_or_by_case_and_trial(self):
        self.tracemine("ingest", self.write("ids.csv", "run_id,verdict\nr0,pass\n"))
        self.ingest(
            event for number in range(3)
            for event in run_events(f"r{number}", None, case_id="E1", trial=number, batch="b"))
        self.tracemine("ingest",
                       self.write("cases.csv", "case,trial,verdict\nE1,1,fail\nE1,2,pass\n"))
        self.assertEqual([
            tuple(row.values()) for row in self.sql("SELECT run_id, outcome FROM runs ORDER BY 1")
        ], [("r0", "pass"), ("r1", "fail"), ("r2", "pass")])

    def test_a_result_that_lists_its_tests_is_one_row_and_a_job_that_lists_results_is_none(self):
        tests = [{"name": name, "status": "passed"} for name in ("a", "b")]
        results = [{"task_id": name, "passed": True} for name in ("a", "b")]
        for number, (document, cases) in enumerate([
                ({"task_id": "E1", "passed": False, "tests": tests}, ["E1"]),
                ({"name": "night", "success": True, "tests": tests}, ["a", "b"]),
                ({"task_id": "T", "success": True, "results": results}, ["a", "b"])]):
            self.db = self.folder / f"{number}.db"
            self.tracemine("ingest", self.write("result.json", document))
            self.assertEqual(self.sql("SELECT case_id FROM runs ORDER BY 1"),
                             [{"case_id": case} for case in cases])

    def test_a_first_row_of_megabytes_is_read(self):
        rows = [{"task_id": "E1", "passed": True, "log": "word " * 10**6},
                {"task_id": "E2", "passed": False}]
        self.tracemine("ingest", self.write("results.jsonl", json_lines(rows)))
        self.assertEqual(self.value("SELECT count(*) FROM runs"), 2)


class HomeGrown(CommandTest):
    def trace(self, *events, mode="delete"):
        path = self.folder / "own" / "harness.db"
        path.parent.mkdir()
        db = sqlite3.connect(path)
        db.execute(f"PRAGMA journal_mode = {mode}")
        db.execute(
            "CREATE TABLE trace_event (run_id, sequence, event_type, timestamp_ms, payload_json)")
        db.executemany("INSERT INTO trace_event VALUES ('r', ?, ?, ?, ?)",
                       [(number, kind, START_MS + number, json.dumps(payload))
                        for number, (kind, payload) in enumerate(events)])
        db.commit()
        db.close()
        return path

    def test_usual_names_are_known_and_the_file_is_only_read(self):
        path = self.trace(
            ("run_started", {"caseId": "E1", "harness_version": "0.3.0"}),
            ("ToolRequested", {"toolName": "bash", "args": {"command": "jq ."}}),
            ("tool.completed",
             {"exitCode": 127, "stdout": "", "stderr": "bash: jq: command not found"}),
            ("run_finished",
             {"passed": False, "usage": {"prompt_tokens": 70, "completion_tokens": 5}}), mode="wal")
        before = path.read_bytes()
        self.assertEqual(self.tracemine("ingest", "own").stderr, "")
        wanted = [{"case_id": "E1", "harness": "0.3.0", "outcome": "fail", "tool_errors": 1,
                   "input_tokens": 70, "output_tokens": 5, "source": "sqlite"}]
        query = f"SELECT {', '.join(wanted[0])} FROM runs"
        self.assertEqual(self.sql(query), wanted)
        self.assertEqual((path.read_bytes(), list(path.parent.iterdir())), (before, [path]))
        self.tracemine("--db", "packed.db", "ingest", "-", stdin=gzip.compress(before))
        self.assertEqual(self.sql(query, self.folder / "packed.db"), wanted)

    def test_a_call_has_failed_only_if_its_success_says_no(self):
        said = [True, 1, "true", None, False, 0, "no"]
        self.tracemine("ingest", self.trace(*(
            event for number, success in enumerate(said)
            for event in [("tool_call", {"call_id": f"c{number}", "name": "bash"}),
                          ("tool_result", {"call_id": f"c{number}", "success": success})])))
        rows = self.sql("SELECT failed FROM tool_calls ORDER BY sequence")
        self.assertEqual([row["failed"] for row in rows], [0, 0, 0, 0, 1, 1, 1])

    def test_weights_that_add_up_to_a_hair_under_1_pass(self):
        self.tracemine("ingest", self.trace(("run_finished", {"score": 0.9999999999999999})))
        self.assertEqual(self.value("SELECT outcome FROM runs"), "pass")

    def test_other_names_are_warned_of_and_can_be_mapped(self):
        path = self.trace(("run_started", {"spec": {"key": "E1"}}), ("wrap_up", {"green": 1}))
        warnings = self.tracemine("ingest", path).stderr
        self.assertIn("no run names its case", warnings)
        self.assertIn("no run has an outcome", warnings)
        self.tracemine("ingest", path, "--replace", "--map", "case=spec.key", "--map",
                       "outcome=green", "--map", "run_finished=wrap_up")
        self.assertEqual(self.sql("SELECT case_id, outcome FROM runs"),
                         [{"case_id": "E1", "outcome": "pass"}])


class Verdicts(CommandTest):
    def test_that_a_trial_ran_to_its_end_is_no_verdict(self):
        endings = [({"status": "success", "score": 0.2}, "fail"),
                   ({"status": "OK", "score": 1}, "pass"), ({"status": "pass", "score":
                                                             0.2}, "pass"),
                   ({"status": "success"}, "pass"),
                   ({"outcome": "completed", "passed": False}, "fail"),
                   ({"result": {"passed": True}}, "pass")]
        self.write("rows.json",
                   [{"case": number} | ending for number, (ending, _) in enumerate(endings[:-1])])
        trace = sqlite3.connect(self.folder / "trace.sqlite")
        trace.execute(
            "CREATE TABLE trace_event (run_id, sequence, event_type, timestamp_ms, payload_json)")
        for number, (ending, _) in enumerate(endings):
            trace.executemany("INSERT INTO trace_event VALUES (?, ?, ?, NULL, ?)",
                              [(number, 0, "run_started", json.dumps({"case": number})),
                               (number, 1, "run_end", json.dumps(ending))])
        trace.commit()
        trace.close()
        for name, wanted in (("rows.json", endings[:-1]), ("trace.sqlite", endings)):
            with self.subTest(name):
                self.db = self.folder / f"{name}.db"
                self.tracemine("ingest", name)
                self.assertEqual(self.sql("SELECT outcome FROM runs ORDER BY case_id"),
                                 [{"outcome": outcome} for _, outcome in wanted])

    def test_scores_on_another_scale_are_pointed_out(self):
        self.write("a.csv", "case,score\nE1,85\nE2,20\n")
        self.assertEqual(self.tracemine("ingest", "a.csv").stderr.count("--pass-at"), 1)
        self.assertEqual(self.tracemine("ingest", "a.csv", "--pass-at", 50, "--replace").stderr, "")
        self.assertEqual(self.value("SELECT case_id FROM runs WHERE outcome = 'fail'"), "E2")
