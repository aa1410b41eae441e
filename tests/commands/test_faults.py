"""Kills, full disks, read-only and damaged stores, crowds, and input past the limits."""

import gzip
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

from support import ROOT, START_MS, CommandTest, call, json_lines, night, program, run_events

sys.path.append(str(ROOT / "bench"))
import kills  # noqa: E402

NOBODY = 65534


class Faults(CommandTest):
    def start(self, *words, **options):
        return subprocess.Popen(
            [options.pop("program", program()), *map(str, words)],
            cwd=self.folder,
            env=self.environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    def finish(self, child, status):
        out, errors = child.communicate(timeout=300)
        self.assertEqual(child.returncode, status, errors)
        return out + errors

    def test_a_killed_command_leaves_a_sound_store_and_can_be_run_again(self):
        kills.prepare(program(), self.folder, cases=4)
        for name in kills.JOBS:
            with self.subTest(name):
                self.assertEqual(kills.try_kills(program(), self.folder, name, 3, seed=1)[1], [])

    def test_a_file_that_cannot_be_written_whole_leaves_the_earlier_one(self):
        self.ingest(night(1500))
        limit = (33_000, 33_000)  # room for the index of SQLite's log
        for words in (["report", "--out"], ["export", "--out"], ["export", "--baseline"]):
            with self.subTest(words):
                path = self.write("out/earlier", "earlier")
                child = self.start(
                    *words, path,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
                )
                self.assertRegex(self.finish(child, 2), "earlier: .*too large")
                self.assertEqual([file.read_text() for file in path.parent.iterdir()], ["earlier"])

    def test_a_pipe_that_is_named_as_the_file_is_written_to(self):
        self.ingest(night())
        for words in (["report", "--out"], ["export", "--out"], ["export", "--baseline"]):
            with self.subTest(words):
                self.tracemine(*words, "file")
                link = self.folder / f"link-{words[0]}{words[1]}"
                link.symlink_to("/proc/self/fd/1")
                printed = self.tracemine(*words, link).stdout
                self.assertIn((self.folder / "file").read_text(), printed)

    def test_a_disk_that_takes_no_more_is_an_error_and_loses_nothing(self):
        self.ingest(night())
        before = self.views()
        big = self.write("big.jsonl", json_lines(night(1500, seed=2)))
        limit = (1 << 20, 1 << 20)
        child = self.start(
            "ingest", big, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
        )
        self.assertRegex(self.finish(child, 2), r"traces.db: .*(too large|full)")
        self.assertEqual((self.value("PRAGMA integrity_check"), self.views()), ("ok", before))
        self.tracemine("ingest", big)
        self.assertEqual(self.value("SELECT count(*) FROM runs"), 1506)

    def test_a_read_only_store_answers_and_refuses_writes(self):
        self.ingest(night())
        more = self.write("more.jsonl", json_lines(night(seed=2)))
        # Permissions do not bind root, and nobody else may be able to reach the build.
        options = {"program": shutil.copy(program(), self.folder)}
        os.chmod(options["program"], 0o755)
        options |= {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}
        before = self.db.read_bytes()
        self.db.chmod(0o444)
        for mode in (0o555, 0o777):
            with self.subTest(folder=oct(mode)):
                self.folder.chmod(mode)
                self.assertIn(
                    "6", self.finish(self.start("sql", "SELECT count(*) FROM runs", **options), 0)
                )
                self.finish(self.start("stats", **options), 0)
                self.assertIn("read-only", self.finish(self.start("ingest", more, **options), 2))
                self.assertEqual(self.db.read_bytes(), before)
                self.assertEqual(list(self.folder.glob("traces.db-*")), [])
        self.db.chmod(0o666)
        for ending in ("shm", "wal"):
            self.write(f"traces.db-{ending}", "\0").chmod(0o444)
        self.assertIn("traces.db-shm", self.finish(self.start("ingest", more, **options), 2))

    def test_a_reader_that_takes_no_locks_notices_a_writer(self):
        self.ingest(night())
        options = {"program": shutil.copy(program(), self.folder)}
        os.chmod(options["program"], 0o755)
        options |= {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}
        self.folder.chmod(0o755)
        self.db.chmod(0o444)
        more_than_a_pipe_holds = "SELECT hex(zeroblob(200000)) FROM trace_event"
        reader = self.start("sql", "--format", "csv", more_than_a_pipe_holds, **options)
        reader.stdout.read(1)
        self.db.chmod(0o644)
        self.ingest(night(seed=2))
        self.assertIn("changed while it was read", self.finish(reader, 2)[-300:])

    def test_damage_that_only_a_full_check_finds_stops_upkeep_before_it_writes(self):
        self.ingest(night())
        self.ingest(night(seed=2), "--db", "sound.db")
        page = self.value("SELECT rootpage FROM sqlite_master WHERE name = 'table_file'")
        damaged = bytearray(self.db.read_bytes())
        damaged[(page - 1) * 65536: page * 65536] = bytes(65536)
        self.db.write_bytes(damaged)
        for words in (["prune", "--before", "2027-01-05", "--yes"], ["reindex"],
                      ["--db", "all.db", "merge", self.db, "sound.db"]):
            done = self.tracemine(*words, status=2)
            self.assertIn("traces.db: the store is damaged", done.stderr)
            self.assertEqual(self.db.read_bytes(), damaged)
        self.assertEqual(self.views(self.folder / "all.db"), self.views(self.folder / "sound.db"))

    def test_pruning_the_latest_batch_again_after_a_full_disk_takes_no_second_one(self):
        for number, runs in enumerate((3000, 6, 6)):
            self.ingest(night(runs, number, batch=f"n{number}", start_ms=START_MS + number * 10**9))
        words = ("prune", "--runs", "--batch", "latest", "--yes")
        limit = self.db.stat().st_size // 2  # room for the removal's log, not for a second copy
        child = self.start(
            *words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        self.assertIn("what was selected is gone", self.finish(child, 2))
        for left in ({"n0", "n1"}, {"n0"}):
            self.tracemine(*words)
            self.assertEqual({run["batch"] for run in self.sql("SELECT batch FROM runs")}, left)

    def test_a_damaged_store_says_so_and_is_left_as_it_is(self):
        self.ingest(night())
        whole = self.db.read_bytes()
        page = 65536
        for name, damaged in {
            "cut": whole[: len(whole) // 2],
            "header": b"\0" * 100 + whole[100:],
            "pages": whole[:page] + b"\xa5" * (len(whole) - page),
        }.items():
            self.db.write_bytes(damaged)
            for words in (["stats"], ["mine"], ["ingest", "-"], ["reindex"]):
                with self.subTest(name, words=words):
                    done = self.tracemine(*words, stdin=json_lines(night(seed=2)), status=2)
                    self.assertIn("damaged", done.stderr)
                    self.assertEqual(self.db.read_bytes(), damaged)

    def test_four_writers_all_finish_while_readers_see_whole_runs(self):
        shared = night(100, seed=9, batch="all")
        paths = [
            self.write(f"{seed}.jsonl", json_lines(night(300, seed, batch="all") + shared))
            for seed in range(4)
        ]
        writers = [self.start("ingest", path) for path in paths]
        while any(writer.poll() is None for writer in writers):
            out, errors = self.start(
                "sql",
                "SELECT (SELECT count(*) FROM tool_calls) - 3 * (SELECT count(*) FROM runs "
                "WHERE outcome != 'unjudged') BETWEEN 0 AND 12",
                "--format",
                "csv",
            ).communicate()
            self.assertTrue(out.endswith("\n1\n") or "no store" in errors, out + errors)
        for writer in writers:
            self.finish(writer, 0)
        self.tracemine("--db", "alone.db", "ingest", *paths)
        self.assertEqual(self.views(), self.views(self.folder / "alone.db"))

    def test_a_long_query_neither_stops_a_writer_nor_sees_it(self):
        self.ingest(night())
        with closing(sqlite3.connect(self.db)) as reader:
            reader.execute("BEGIN")
            self.assertEqual(reader.execute("SELECT count(*) FROM runs").fetchone(), (6,))
            self.ingest(night(seed=2))
            self.assertEqual(reader.execute("SELECT count(*) FROM runs").fetchone(), (6,))
        self.assertEqual(self.value("SELECT count(*) FROM runs"), 12)

    def test_a_prune_that_waits_for_a_long_query_holds_up_no_writer(self):
        self.ingest(night())
        with closing(sqlite3.connect(self.db)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT count(*) FROM runs").fetchone()
            prune = self.start("prune", "--before", "2027-01-05", "--yes")
            while prune.poll() is None and self.value("SELECT count(*) FROM tool_calls"):
                time.sleep(0.01)
            for seed in (2, 3, 4):
                more = self.write("more.jsonl", json_lines(night(seed=seed)))
                self.finish(self.start("ingest", more), 0)
            self.assertIsNone(prune.poll())
        self.finish(prune, 0)
        self.assertEqual(self.value("SELECT count(*) FROM runs"), 24)


class Limits(CommandTest):
    def test_a_200_mb_output_is_read(self):
        output = "checking a file that is fine\n" * 3_600_000
        events = run_events("r", "fail", call("./check", output + "KeyError: 'unit'\n" + output, 1))
        self.tracemine("ingest", self.write("big.jsonl", json_lines(events)))
        self.assertIn("KeyError", self.value("SELECT title FROM patterns WHERE kind = 'error'"))

    def test_a_record_over_1_gb_is_refused_and_what_came_before_is_kept(self):
        path = self.write("huge.jsonl", json_lines(night()) + '{"run_id":"')
        os.truncate(path, 3 << 30)
        self.assertRegex(
            self.tracemine("ingest", path, status=2).stderr, "huge.jsonl:55: .*limit of 1 GB"
        )
        self.assertEqual(self.value("SELECT count(*) FROM trace_event"), 54)

    def test_too_many_values_cost_one_line_and_commas_in_a_text_are_none(self):
        opening = '{"run_id":"wide","event_type":"message","sequence":%d,"payload":{"text":'
        zeros = "0," * 30_000_001 + "0"
        path = self.write("wide.jsonl", json_lines(night()) + f'{opening % 0}[{zeros}]}}}}\n'
                          f'{opening % 1}"\\"{zeros}"}}}}\n')
        self.assertRegex(self.tracemine("ingest", path, status=2).stderr,
                         r"^\S*wide.jsonl:55: .*30 million values\n$")
        self.assertEqual(self.value("SELECT count(*) FROM trace_event"), 55)

    def test_deep_nesting_costs_one_line(self):
        deep = (
            '{"run_id":"d","sequence":0,"event_type":"x","payload":'
            + "[" * 100_000
            + "]" * 100_000
            + "}\n"
        )
        done = self.tracemine("ingest", "-", stdin=deep + json_lines(night()), status=2)
        self.assertIn("stdin:1: JSON nested deeper than the limit", done.stderr)
        self.assertEqual(self.value("SELECT count(*) FROM runs"), 6)

    def test_an_archive_that_expands_without_end_is_refused(self):
        blank = gzip.compress((b" " * (1 << 20) + b"\n") * 16)
        twice = gzip.compress(gzip.compress(json_lines(night()).encode()) + blank * 5000)
        self.assertIn(
            "limit of 1000 times",
            self.tracemine("ingest", "-", stdin=twice, status=2).stderr.decode(),
        )

    def test_yaml_aliases_cannot_multiply(self):
        levels = "".join(
            f"  k{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 10)}]\n"
            for level in range(1, 12)
        )
        long_text = f"  k0: &a0 {'x' * 100_000}\n  k1: [{', '.join(['*a0'] * 1000)}]\n"
        for body, limit in (("  k0: &a0 x\n" + levels, "values"), (long_text, "MB of text")):
            self.write("tracemine.yaml", "prices:\n" + body)
            self.assertRegex(self.tracemine("stats", status=2).stderr,
                             rf"tracemine.yaml:\d+: .*{limit}, aliases expanded")
