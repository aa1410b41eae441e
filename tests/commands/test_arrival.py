"""What is stored does not depend on when a file is read, in what order, or how it was saved."""

import gzip
import sqlite3
import sys
from contextlib import closing

from support import ROOT, CommandTest, call, json_lines, night, run_events

sys.path.insert(0, str(ROOT / "bench"))
import samples_agents as agents  # noqa: E402
import samples_benchmarks as benchmarks  # noqa: E402

STEPS = [benchmarks.Step("ls", "rows.py"), benchmarks.Step("make", "done")]
VERDICTS = "case,passed\nE1,true\nE2,false\n"


def unjudged(name, cases=("E1", "E2"), **labels):
    return [event for case in cases
            for event in run_events(name + case, None, call("ls"), case_id=case, **labels)]


class ArrivalTest(CommandTest):
    def rows(self, columns, db=None):
        return sorted(tuple(row.values()) for row in self.sql(f"SELECT {columns} FROM runs", db))

    def new_store(self):
        self.db = self.folder / f"{len(list(self.folder.glob('*.db')))}.db"


class Sessions(ArrivalTest):
    def test_a_log_that_is_read_after_each_line_ends_as_if_read_once(self):
        for kind in ("claude_stream", "claude_session", "codex_stream", "codex_session",
                     "gemini_stream"):
            with self.subTest(kind):
                records = getattr(agents, kind)(1, STEPS[:1])
                self.new_store()
                self.tracemine("ingest", self.write("E1.jsonl", json_lines(records)))
                wanted = self.views()["trace_event"]
                self.new_store()
                for lines in [*range(2, len(records) + 1), len(records) - 1]:
                    self.tracemine("ingest", self.write("E1.jsonl", json_lines(records[:lines])))
                self.assertEqual(self.views()["trace_event"], wanted)

    def write_nights(self):
        for number in (1, 2, 3):
            self.write(f"logs/{agents.session_id(number)}.jsonl",
                       json_lines(agents.claude_session(number, STEPS)))
        for number in (1, 2):
            self.write(f"n{number}/E1.jsonl", json_lines(agents.claude_stream(number, STEPS)))

    def test_the_folder_of_a_stream_is_the_batch_and_takes_no_other_logs(self):
        self.write_nights()
        for commands in (["logs n1 n2"], ["n1 n2 logs"], ["logs", "n1", "n2"],
                         ["n1", "logs", "n2"]):
            with self.subTest(commands):
                self.new_store()
                for paths in commands:
                    self.tracemine("ingest", *paths.split())
                self.assertEqual(self.rows("batch, case_id"),
                                 [("logs", None), ("n1", "E1"), ("n2", "E1")])

    def test_a_run_is_judged_once_its_stream_names_its_case(self):
        self.write_nights()
        for path in ("logs", self.write("r.csv", "case,passed\nE1,true\n"), "n1"):
            self.tracemine("ingest", path)
        self.assertEqual([row for row in self.rows("outcome, source") if row[0] == "pass"],
                         [("pass", "claude-session")])


class NativeEvents(ArrivalTest):
    def test_another_run_under_a_stored_id_is_not_spliced_onto_it(self):
        short, long = run_events("a", "pass"), run_events("a", "fail", call("ls"))
        for first, second in ((short, long), (long, short)):
            with self.subTest(events=len(first)):
                self.new_store()
                self.ingest(first)
                before = self.views()
                self.assertIn("Nothing new was stored", self.ingest(second, status=2).stdout)
                self.assertEqual(self.views(), before)
                self.ingest(second, "--replace")
                self.assertEqual(self.rows("outcome"), [(second[-1]["payload"]["outcome"],)])
                self.assertEqual(self.value("SELECT count(*) FROM trace_event"), len(second))

    def test_a_long_run_stays_in_the_batch_of_its_folder(self):
        for calls in (1, 300):
            events = run_events(f"r{calls}", steps=call("ls", "x" * 2000) * calls)
            self.write(f"night/{calls}.jsonl", json_lines(events))
        self.tracemine("ingest", "night")
        self.assertEqual(self.rows("batch"), [("night",)] * 2)

    def test_full_texts_replace_their_excerpts_but_not_the_other_way(self):
        events = run_events("a", steps=call("ls", "x " * 4000))
        for options in ([], ["--keep", "full", "--replace"], ["--replace"]):
            self.ingest(events, *options)
        self.assertEqual(self.value("SELECT length(output) FROM tool_calls"), 8000)

    def test_an_export_of_pruned_runs_is_read_on_where_it_broke_off(self):
        self.ingest(night(2))
        self.tracemine("prune", "--before", "2028-01-01", "--yes")
        wanted, export = self.views(), self.tracemine("export").stdout
        self.new_store()
        for text in (export.splitlines(keepends=True)[0], export):
            self.tracemine("ingest", "-", stdin=text)
        self.ingest(night(2))
        self.assertEqual(self.views(), wanted)


class Attempts(ArrivalTest):
    def setUp(self):
        super().setUp()
        for attempt, outcome in ((1, "invalid"), (2, "pass")):
            self.ingest(run_events(f"a{attempt}", outcome, finished={"cost_usd": attempt},
                                   case_id="E1", batch="n", attempt=attempt))

    def test_relabel_keeps_those_of_a_trial_together(self):
        self.tracemine("relabel", "--outcome", "pass", "batch=good")
        self.tracemine("reindex")
        self.assertEqual(self.rows("batch, outcome, cost_usd"), [("good", "pass", 3)])

    def test_export_takes_them_with_the_last_and_never_alone(self):
        self.assertEqual(self.tracemine("export", "--outcome", "invalid").stdout, "")
        export = self.tracemine("export", "--outcome", "pass").stdout
        self.new_store()
        self.tracemine("ingest", "-", stdin=export)
        self.assertEqual(self.rows("outcome, cost_usd"), [("pass", 3)])

    def test_the_rounds_of_openhands_may_come_after_its_output(self):
        self.new_store()
        for number in (1, 2):
            run = benchmarks.openhands_output_run(number, STEPS[:number]) | {"instance_id": "E1"}
            self.write(f"job/output.critic_attempt_{number}.jsonl", json_lines([run]))
        self.tracemine("ingest", self.write("job/output.jsonl", json_lines([run])))
        self.tracemine("ingest", "job")
        self.assertEqual(self.rows("attempt"), [(2,)])


class Verdicts(ArrivalTest):
    def test_they_wait_for_the_batch_that_they_were_given_for(self):
        self.tracemine("ingest", self.write("r.csv", VERDICTS), "--verdicts-for", "b", status=2)
        for batch in "ab":
            self.assertEqual(self.ingest(unjudged(batch), "--batch", batch).stderr, "")
        self.assertEqual(self.rows("batch, outcome"),
                         [("a", "unjudged"), ("a", "unjudged"), ("b", "fail"), ("b", "pass")])

    def test_equal_rows_for_a_second_night_leave_the_first_its_verdicts(self):
        for batch in "abb":
            self.ingest(unjudged(batch), "--batch", batch)
            self.tracemine("ingest", self.write("r.csv", VERDICTS), "--verdicts-for", batch)
        self.assertEqual(self.rows("batch, outcome"),
                         [("a", "fail"), ("a", "pass"), ("b", "fail"), ("b", "pass")])

    def test_replace_moves_rows_that_were_given_for_the_wrong_night(self):
        for batch, options in (("a", []), ("b", ["--replace"])):
            self.ingest(unjudged(batch), "--batch", batch)
            self.write("r.csv", VERDICTS)
            self.tracemine("ingest", "r.csv", "--verdicts-for", batch, *options)
        self.assertEqual(self.rows("batch, outcome"),
                         [("a", "unjudged"), ("a", "unjudged"), ("b", "fail"), ("b", "pass")])

    def test_equal_rows_that_name_no_night_are_pointed_out(self):
        for batch in "ab":
            self.write(f"{batch}/{batch}.jsonl", json_lines(unjudged(batch)))
            self.write(f"{batch}/r.csv", VERDICTS)
            said = self.tracemine("ingest", batch).stdout
        self.assertIn("--batch NAME", said)
        moved = self.tracemine("ingest", "b/r.csv", "--verdicts-for", "b").stderr
        self.assertIn("no longer judge 'a'", moved)
        self.tracemine("ingest", "a/r.csv", "--verdicts-for", "a")
        self.assertEqual(self.rows("batch, outcome"),
                         [("a", "fail"), ("a", "pass"), ("b", "fail"), ("b", "pass")])

    def test_a_table_of_one_night_does_not_judge_another(self):
        self.tracemine("ingest", self.write("r.csv", VERDICTS), "--batch", "monday")
        self.ingest(unjudged("t", batch="tuesday"))
        self.assertEqual(self.rows("DISTINCT batch, outcome"),
                         [("monday", "fail"), ("monday", "pass"), ("tuesday", "unjudged")])

    def test_a_run_that_ends_with_its_own_verdict_gives_back_a_guessed_one(self):
        events = run_events("a", "fail", call("ls"), case_id="E1")
        self.ingest(events[:-1])
        self.tracemine("ingest", self.write("r.csv", "case,passed\nE1,true\n"))
        self.ingest(events)
        self.assertEqual(self.rows("source, outcome"), [("native", "fail"), ("table", "pass")])

    def test_relabel_joins_what_now_fits(self):
        self.ingest(unjudged("a", ["e1"]))
        self.tracemine("ingest", self.write("r.csv", "case,passed\nE1,true\n"))
        self.tracemine("relabel", "--case", "e1", "case=E1")
        self.assertEqual(self.rows("source, outcome"), [("native", "pass")])

    def test_relabel_parts_no_verdict_from_its_run_or_its_batch(self):
        self.ingest(unjudged("a", harness="h"), "--batch", "n")
        self.tracemine("ingest", self.write("r.csv", VERDICTS + "E3,true\n"), "--harness", "h")
        self.tracemine("relabel", "harness=g")
        self.ingest(unjudged("b", ["other"]), "--batch", "next")
        self.assertEqual(self.rows("batch, harness, case_id, outcome")[:-1],
                         [("n", "g", "E1", "pass"), ("n", "g", "E2", "fail"),
                          ("n", "g", "E3", "pass")])


class Tables(ArrivalTest):
    FIRST = "case,passed,cost,date\nE1,true,0.50,2027-01-31\nE2,false,1.0,2027-01-31\n"

    def test_one_that_is_saved_in_another_way_adds_only_its_new_rows(self):
        new_row = "E3,true,2,2027-01-31\n"
        header, *rows = self.FIRST.splitlines(keepends=True)
        for name, content, runs in [
            ("r.csv", "case,passed,cost,date\nE1,TRUE,0.5,1/31/2027\nE2,FALSE,1,1/31/2027\n", 2),
            ("r.csv", "date;cost;case;passed\n31.01.2027;0,5;E1;true\n31.01.2027;1;E2;false\n", 2),
            ("r.csv", header + new_row + rows[1] + rows[0], 3),
            ("r.csv.gz", gzip.compress((self.FIRST + new_row).encode()), 3),
        ]:
            with self.subTest(content):
                self.new_store()
                self.tracemine("ingest", self.write("r.csv", self.FIRST))
                self.tracemine("ingest", self.write(name, content))
                self.assertEqual(self.rows("batch"), [("r",)] * runs)

    def test_one_that_the_first_version_stored_keeps_the_ids_of_its_rows(self):
        """The table's hash and the row's id are those that version 0.1.0 stored."""
        self.ingest(run_events("a"))
        with closing(sqlite3.connect(self.db)) as store, store:
            store.execute("INSERT INTO table_file VALUES (?1, ?1, 0, NULL)", [50414733770323086])
        self.tracemine("ingest", self.write("r.csv", "case,passed\nE1,true\n"))
        self.assertEqual(self.rows("run_id"), sorted([("a",), ("908ca86383822263",)]))
