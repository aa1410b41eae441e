"""Native events: nothing lost, nothing twice."""

import json
import random
import sqlite3
import stat
import string
import time

from support import MISSING, START_MS, CommandTest, call, json_lines, night, run_events


def let_age(path):
    """A file is trusted only after a tick of its clock, which may count in whole seconds."""
    time.sleep(0.05 if path.stat().st_ctime_ns % 10**9 else 2.05)


class Reading(CommandTest):
    def test_every_event_is_stored_with_its_payload(self):
        events = run_events(
            "a1",
            "fail",
            [
                ("my_own_type", {"nested": {"list": [1, 2.5, None, True]}, "text": "é 漢 😀"}),
                ("message", {"role": "user", "text": "long enough for a row of its own " * 9}),
                *call("make", "make: *** [all] Error 2", 2, duration_ms=90),
            ],
            finished={"input_tokens": 100, "cost_usd": 0.25},
            case_id="E1",
            model="m",
            batch="n1",
        )
        (row,) = self.tables("ingest", self.write("e.jsonl", json_lines(events)))["ingested"]
        self.assertEqual(
            (row["format"], row["files"], row["runs"], row["events"]), ("native", 1, 1, 6)
        )
        stored = self.sql("SELECT * FROM trace_event ORDER BY sequence")
        for event in stored:
            event["payload"] = json.loads(event.pop("payload_json"))
        self.assertEqual(stored, events)
        self.assertEqual(
            self.sql(
                "SELECT outcome, date_ms, duration_ms, tool_calls, tool_errors, input_tokens, "
                "output_tokens, cost_usd, source FROM runs"
            ),
            [
                {
                    "outcome": "fail",
                    "date_ms": START_MS,
                    "duration_ms": 5000,
                    "tool_calls": 1,
                    "tool_errors": 1,
                    "input_tokens": 100,
                    "output_tokens": None,
                    "cost_usd": 0.25,
                    "source": "native",
                }
            ],
        )
        self.assertEqual(
            self.sql("SELECT tool, input, exit_code, failed, duration_ms FROM tool_calls"),
            [
                {
                    "tool": "bash",
                    "input": '{"command":"make"}',
                    "exit_code": 2,
                    "failed": 1,
                    "duration_ms": 90,
                }
            ],
        )

    def test_an_outcome_follows_from_the_verdict_then_the_limit_then_the_error(self):
        cases = [
            ({"outcome": "pass", "error": "timed out"}, "pass"),
            ({"outcome": "FAILED"}, "fail"),
            ({"score": 0.5}, "fail"),
            ({"limit": "time", "error": "stopped"}, "fail"),
            ({"error": "reached the maximum number of steps"}, "fail"),
            ({"error": "HTTP 503"}, "invalid"),
            ({}, "unjudged"),
        ]
        self.ingest(
            event
            for number, (ending, _) in enumerate(cases)
            for event in run_events(f"r{number}", None, finished=ending)
        )
        self.assertEqual(
            [row["outcome"] for row in self.sql("SELECT outcome FROM runs ORDER BY run_id")],
            [outcome for _, outcome in cases],
        )

    def test_what_real_logs_hold_loses_no_event(self):
        values = [b"NaN", b"-Infinity", rb'"a\ud83db"', rb'"a\u0000b"', b'"a\xffb"', b"1" * 30]
        lines = [
            b'{"run_id":"r","sequence":%d,"event_type":"message","payload":{"text":%s}}\n' % pair
            for pair in enumerate(values)
        ]
        self.tracemine("ingest", "-", stdin=b"".join(lines))
        texts = self.sql(
            "SELECT json_extract(payload_json, '$.text') AS t FROM trace_event ORDER BY sequence"
        )
        self.assertEqual(
            [row["t"] for row in texts], [None, None, "a\ufffdb", "a\u2400b", "a\ufffdb", "1" * 30]
        )

    def test_a_bad_line_is_named_and_the_rest_is_kept(self):
        lines = json_lines(night(400)).splitlines()
        lines[0] = "not json"
        lines[1500] = '{"sequence": 1, "event_type": "message"}'
        lines[3001] = lines[3001][:40]
        self.write("e.jsonl", "\n".join(lines) + "\n")
        done = self.tracemine("ingest", "e.jsonl", status=2)
        self.assertEqual(
            [line.split(": ")[0] for line in done.stderr.splitlines()],
            ["e.jsonl:1", "e.jsonl:1501", "e.jsonl:3002"],
        )
        self.assertIn("e.jsonl:1501: no run_id", done.stderr)
        self.assertEqual(self.value("SELECT count(*) FROM trace_event"), len(lines) - 3)

    def test_a_last_line_cut_short_is_a_warning_and_is_read_once_whole(self):
        text = json_lines(night())
        self.write("e.jsonl", text[:-25])
        self.assertIn("e.jsonl:54: warning:", self.tracemine("ingest", "e.jsonl").stderr)
        self.write("e.jsonl", text)
        self.assertEqual(self.tables("ingest", "e.jsonl")["ingested"][0]["events"], 1)
        self.assertEqual(self.value("SELECT count(*) FROM runs WHERE outcome = 'unjudged'"), 0)

    def test_ordinary_ways_of_saving_give_the_same_store(self):
        events = night(batch="b")
        text = json_lines(events)
        self.ingest(events)
        forms = {
            "bom": "\ufeff" + text,
            "crlf": text.replace("\n", "\r\n"),
            "blank": "\n\n" + text.replace("\n", "\n \n"),
            "array": json.dumps(events),
            "pretty-array": json.dumps(events, indent=2),
            "utf-16": text.encode("utf-16"),
            "pretty": "\n".join(json.dumps(event, indent="\t") for event in events),
            "sorted": "".join(json.dumps(event, sort_keys=True) + "\n" for event in events),
        }
        for name, content in forms.items():
            with self.subTest(name):
                self.tracemine("--db", f"{name}.db", "ingest", self.write(name, content))
                self.assertEqual(self.views(self.folder / f"{name}.db"), self.views())

    def test_an_unknown_file_is_skipped_in_a_folder_and_an_error_when_named(self):
        self.write("night/e.jsonl", json_lines(night()))
        self.write("night/deep/config.json", {"name": "x"})
        self.write("night/notes.txt", "hello")
        (self.folder / "night/deep/circle").symlink_to("..")
        done = self.tracemine("--db", "night/own.db", "ingest", "night")
        self.assertIn("Skipped 2 files", done.stdout)
        done = self.tracemine("ingest", "night/notes.txt", "absent", "night/e.jsonl", status=2)
        self.assertIn("night/notes.txt: not a format", done.stderr)
        self.assertIn("absent: No such file", done.stderr)
        self.assertEqual(self.value("SELECT count(*) FROM runs"), 6)

    def test_texts_are_cut_to_their_limits_in_characters(self):
        noise = "".join(f"línea {number} ✓\n" for number in range(6000))
        steps = [("message", {"text": noise}), *call("python x.py", noise + MISSING + noise, 1)]
        events = run_events("r", "fail", steps, finished={"diff": noise})
        self.ingest(events)
        text, _, failure, ending = (
            json.loads(row["payload_json"])
            for row in self.sql(
                "SELECT payload_json FROM trace_event WHERE sequence > 0 ORDER BY sequence"
            )
        )
        self.assertRegex(text["text"][1000:-1000], r"^\n\[… \d+ bytes cut …\]\n$")
        self.assertEqual((text["text"][:1000], text["text"][-1000:]), (noise[:1000], noise[-1000:]))
        self.assertTrue(6000 < len(failure["output"]) <= 12000)
        self.assertIn("No module named 'redis'", failure["output"])
        self.assertAlmostEqual(len(ending["diff"]), 40000, delta=32)
        self.ingest(events, "--keep", "full", "--db", "full.db")
        self.assertEqual(
            self.value("SELECT output FROM tool_calls", self.folder / "full.db"),
            noise + MISSING + noise,
        )

    def test_reasoning_and_environment_values_are_not_stored(self):
        steps = [
            ("message", {"role": "assistant", "text": "said", "reasoning": "unspoken one"}),
            ("thinking", {"text": "unspoken two"}),
            *call({"command": "env", "env": {"REGION": "unspoken three"}}),
        ]
        self.ingest(run_events("r", steps=steps, environment=["STAGE=unspoken four"]))
        self.assertNotIn(b"unspoken", self.db.read_bytes())
        kept = self.value("SELECT group_concat(payload_json) FROM trace_event")
        for word in ("said", "REGION", "STAGE="):
            self.assertIn(word, kept)
        self.assertEqual(self.value("SELECT count(*) FROM trace_event"), 6)

    def test_what_a_payload_calls_a_secret_is_one(self):
        forms = [
            '["mysql", "-p%s"]',
            '["sshpass", "-p", "%s", "ssh", "host"]',
            '{"Name": "DB_PASSWORD", "Value": "%s"}',
            '{"secrets": {"billing": "%s"}}',
            '{"key": "token", "value": {"stringValue": "%s"}}',
            '{"kty": "oct", "k": "%s"}',
            '{"kind": "Secret", "data": {"db": "%s"}}',
            '[["Authorization", "Bearer %s"]]',
            '{"text": "%s", "selector": "input[type=Password]"}',
            '{"CssSelector": "#password", "Text": "%s"}',
            '{"Header": ["id", "token"], "Rows": [[1, "%s"]]}',
            '{"rows": [[1, "ann", "%s"]], "columns": ["id", "user", "password"]}',
            '{"columns": [{"name": "api_key"}, {"name": "id"}], "data": [["%s", 1]]}',
        ]
        rng = random.Random(1)
        secrets = ["".join(rng.choices(string.ascii_letters + string.digits, k=24)) for _ in forms]
        kept = {
            "argv": ["git", "show", rng.randbytes(20).hex()],
            "session": {"id": secrets[0][::-1]},
            "typed": {"selector": "#search", "text": secrets[1][::-1]},
            "table": {"columns": ["id", "token", "n"], "rows": [[secrets[2][::-1], None, 1]]},
        }
        inputs = [json.loads(form % secret) for form, secret in zip(forms, secrets)] + [kept]
        self.ingest(run_events("r", steps=[("tool_requested", {"input": one}) for one in inputs]))
        stored = self.db.read_bytes()
        self.assertEqual([form for form, one in zip(forms, secrets) if one.encode() in stored], [])
        calls = [json.loads(row["input"]) for row in self.sql("SELECT input FROM tool_calls")]
        self.assertEqual((calls[1][-2:], calls[-1]), (["ssh", "host"], kept))

    def test_only_the_last_attempt_counts_except_in_cost(self):
        def attempt(number, outcome):
            return run_events(
                f"r{number}",
                outcome,
                finished={"cost_usd": number},
                case_id="E1",
                trial=1,
                attempt=number,
                batch="b",
            )

        self.ingest(attempt(2, "pass"))
        self.ingest(attempt(1, "invalid"))
        self.assertEqual(
            self.sql("SELECT run_id, outcome, cost_usd FROM runs"),
            [{"run_id": "r2", "outcome": "pass", "cost_usd": 3}],
        )
        self.assertEqual(self.value("SELECT count(*) FROM attempts"), 2)


class NothingTwice(CommandTest):
    def test_the_same_data_from_another_path_changes_nothing(self):
        text = json_lines(night())
        self.tracemine("ingest", self.write("a.jsonl", text))
        before = self.views()
        for path in ("a.jsonl", self.write("copy/b.jsonl", text), "-"):
            (row,) = self.tables("ingest", path, stdin=text)["ingested"]
            self.assertEqual((row["runs"], row["events"]), (0, 0))
        self.assertEqual(self.views(), before)

    def test_order_and_splitting_do_not_change_the_result(self):
        events = night(40, batch="b")
        self.ingest(events)
        for seed in range(4):
            rng = random.Random(seed)
            shuffled = rng.sample(events, len(events))
            cuts = [0, *sorted(rng.sample(range(1, len(events)), 3)), len(events)]
            paths = [
                self.write(f"{seed}/{start}.jsonl", json_lines(shuffled[start:end]))
                for start, end in zip(cuts, cuts[1:])
            ]
            for together in [paths] if seed % 2 else [[path] for path in paths]:
                self.tracemine("--db", f"{seed}.db", "ingest", *together, "-j", seed + 1)
            self.assertEqual(self.views(self.folder / f"{seed}.db"), self.views())

    def test_other_content_is_reported_and_replaces_only_on_request(self):
        def events(outcome):
            return run_events("r", outcome, [("message", {"text": f"{outcome}ing words " * 20})])

        self.ingest(events("pass"))
        done = self.ingest(events("fail"), status=2)
        self.assertIn("stdin:2: run r already has other content at sequence 1", done.stderr)
        self.assertEqual(self.value("SELECT outcome FROM runs"), "pass")
        self.ingest(events("fail"), "--replace")
        self.assertEqual(self.value("SELECT outcome FROM runs"), "fail")
        self.assertEqual(self.value("SELECT count(*) FROM trace_event"), 3)
        self.assertNotIn(b"passing words", self.db.read_bytes())

    def test_an_unchanged_file_is_passed_over_and_a_changed_one_is_not(self):
        path = self.write("night/e.jsonl", json_lines(night()))
        let_age(path)
        self.tracemine("ingest", "night")
        self.assertEqual(self.tables("ingest", "night")["ingested"][0]["unchanged_files"], 1)
        path.write_text(json_lines(night()).replace("run-1", "run-2"))
        self.assertEqual(self.tables("ingest", "night")["ingested"][0]["runs"], 6)

    def test_changed_and_new_files_are_found_among_unchanged_ones(self):
        for name in "abcdefg":
            self.write(f"night/{name}.jsonl", json_lines(run_events(name)))
        let_age(self.write("night/e.txt", "notes"))
        self.tracemine("ingest", "night")
        self.write("night/c.jsonl", json_lines(run_events("changed")))
        self.write("night/f/new.jsonl", json_lines(run_events("new")))
        row, = self.tables("ingest", "night")["ingested"]
        self.assertEqual((row["files"], row["unchanged_files"], row["runs"]), (8, 6, 2))


class Labels(CommandTest):
    def batches(self):
        return {
            row["batch"]: row["n"]
            for row in self.sql("SELECT batch, count(*) AS n FROM runs GROUP BY 1")
        }

    def test_options_win_over_the_events_but_a_date_does_not(self):
        undated = [event | {"timestamp_ms": None} for event in run_events("undated")]
        self.ingest(
            run_events("dated", harness="old", labels={"a": "1"}) + undated,
            "--suite",
            "s",
            "--harness",
            "new",
            "--model",
            "m",
            "--batch",
            "b",
            "--category",
            "é",
            "--date",
            "2026-06-01",
            "--label",
            "team=x=y",
        )
        dated, undated = self.sql("SELECT * FROM runs ORDER BY run_id")
        self.assertEqual(
            [dated[key] for key in ("suite", "harness", "model", "batch", "category")],
            ["s", "new", "m", "b", "é"],
        )
        self.assertEqual(json.loads(dated["labels"]), {"a": "1", "team": "x=y"})
        self.assertEqual((dated["date_ms"], undated["date_ms"]), (START_MS, 1_780_272_000_000))

    def test_a_batch_goes_on_as_its_file_grows_and_starts_anew_when_the_name_is_reused(self):
        self.tracemine("ingest", self.write("events.jsonl", json_lines(night(2))))
        self.tracemine("ingest", self.write("events.jsonl", json_lines(night(4))))
        self.tracemine("ingest", self.write("moved/other.jsonl", json_lines(night(5))))
        self.assertEqual(self.batches(), {"events": 5})
        self.tracemine("ingest", self.write("events.jsonl", json_lines(night(3, seed=2))))
        self.tracemine("ingest", self.write("elsewhere/events.jsonl", json_lines(night(2, seed=3))))
        self.assertEqual(self.batches(), {"events": 5, "events-2": 3, "events-3": 2})

    def test_files_of_one_run_each_make_a_batch_of_their_folder(self):
        for name in "abc":
            self.write(f"job/{name}.jsonl", json_lines(run_events(name)))
            self.tracemine("ingest", "job")
        self.assertEqual(self.batches(), {"job": 3})

    def test_relabel_corrects_the_selected_runs_and_can_be_taken_back(self):
        self.ingest(night(batch="b"))
        before = self.views()
        self.tracemine("relabel", "--case", "E1", "harness=new", "team=x", "date=2026-06-01")
        self.assertEqual(
            self.sql("SELECT DISTINCT case_id, labels, date_ms FROM runs WHERE harness = 'new'"),
            [{"case_id": "E1", "labels": '{"team":"x"}', "date_ms": 1_780_272_000_000}],
        )
        self.tracemine("relabel", "--harness", "new", "harness=", "team=", "date=")
        self.assertEqual(self.views(), before)

    def test_the_selection_takes_dates_conditions_and_the_latest_batch(self):
        day = 86_400_000
        self.ingest(
            event
            for number in (1, 2, 0)
            for event in run_events(
                f"r{number}",
                "fail" if number == 1 else "pass",
                start_ms=START_MS + number * day + 3_600_000,
                batch=f"n{number}",
                harness="a" if number < 2 else "b",
            )
        )
        cases = [
            ("--batch latest", "r2"),
            ("--batch latest --harness a", "r1"),
            ("--batch latest --outcome fail", ""),
            ("--batch n0 --batch n2", "r0 r2"),
            ("--since 2027-01-02", "r1 r2"),
            ("--until 2027-01-02", "r0 r1"),
            ("--until 2027-01-02T02:00+02:00", "r0"),
            ("--where outcome='fail'", "r1"),
        ]
        for options, wanted in cases:
            with self.subTest(options):
                rows = self.tables("runs", *options.split())["runs"]
                self.assertEqual(sorted(row["run_id"] for row in rows), wanted.split())
        self.assertIn("Did you mean 'n1'", self.tracemine("runs", "--batch", "N1").stdout)
        self.assertIn(
            "--where", self.tracemine("runs", "--where", "1); DROP TABLE run; --", status=2).stderr
        )


class TheStore(CommandTest):
    def test_it_is_private_and_one_file(self):
        self.ingest(night())
        self.tracemine("stats")
        self.assertEqual(stat.S_IMODE(self.db.stat().st_mode), 0o600)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["traces.db"])

    def test_a_newer_store_is_refused(self):
        self.ingest(night())
        self.sql("PRAGMA user_version = 9999")
        before = self.db.read_bytes()
        self.assertIn("newer tracemine", self.ingest(night(seed=2), status=2).stderr)
        self.assertIn("newer tracemine", self.tracemine("stats", status=2).stderr)
        self.assertEqual(self.db.read_bytes(), before)

    def test_another_file_is_never_altered(self):
        other = sqlite3.connect(self.folder / "other.db")
        other.execute("CREATE TABLE mine (x)")
        other.close()
        for path in (self.folder / "other.db", self.write("notes.txt", "my notes")):
            before = path.read_bytes()
            self.assertIn(
                "not a tracemine store", self.ingest(night(), "--db", path, status=2).stderr
            )
            self.assertEqual(path.read_bytes(), before)

    def test_a_missing_store_says_what_to_do_and_is_not_made(self):
        self.assertIn("tracemine ingest", self.tracemine("stats", status=2).stderr)
        self.assertFalse(self.db.exists())
