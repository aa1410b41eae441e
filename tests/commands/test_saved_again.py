"""Files that were compressed, reordered or read with other options give the same runs."""

import gzip
import json
import sys

from support import ROOT, CommandTest, night

sys.path.insert(0, str(ROOT / "bench"))
import samples_agents as agents  # noqa: E402
import samples_benchmarks as benchmarks  # noqa: E402

STEPS = benchmarks.made_up_steps(1)
ACTIONS = benchmarks.made_up_actions(1)
TABLE = "case,result\nE1,pass\nE2,fail\n"
RUNS = ("SELECT source, suite, case_id, harness, model, outcome, tool_calls, input_tokens "
        "FROM runs ORDER BY case_id")


def reordered(value, order):
    if isinstance(value, dict):
        return {key: reordered(value[key], order) for key in order(list(value))}
    return [reordered(element, order) for element in value] if isinstance(value, list) else value


class SavedAgain(CommandTest):
    def test_a_folder_whose_files_were_each_compressed_holds_the_same_runs(self):
        for number in (1, 2):
            for save in (benchmarks.save_trial, benchmarks.save_case_report):
                save(self.folder / "out" / save.__name__, number)
            benchmarks.save_conversation(self.folder / "out" / f"c{number}",
                                         *benchmarks.openhands_sdk_run(number, STEPS))
        self.tracemine("ingest", "out", "--date", "2027-01-01")
        for file in [path for path in (self.folder / "out").rglob("*") if path.is_file()]:
            file.with_name(f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes()))
            file.unlink()
        self.tracemine("--db", "packed.db", "ingest", "out", "--date", "2027-01-01")
        self.assertEqual(self.value("SELECT count(*) FROM runs"), 6)
        self.assertEqual(self.views(self.folder / "packed.db"), self.views())

    def test_the_order_of_keys_makes_no_difference(self):
        simulation = benchmarks.tau2_bench_run(1, ACTIONS, ACTIONS[:2], 0)
        documents = {
            "inspect": agents.inspect_header() | {"samples": [agents.inspect_sample(1, STEPS)]},
            "promptfoo":
            agents.promptfoo_document([agents.promptfoo_row(1, STEPS)]) | {"shareableUrl": None},
            "tau2-bench": benchmarks.tau2_bench_results([simulation]), "openhands-output":
            benchmarks.openhands_output_run(1, STEPS)
            | {"report": {"resolved": True}, "instance": {"tests": [{"id": 1, "status": "ok"}]}}
        }
        for name, document in documents.items():
            found = []
            for number, order in enumerate((list, sorted, reversed)):
                self.db = self.folder / f"{name}{number}.db"
                self.tracemine("ingest", self.write("a.json", json.dumps(reordered(document,
                                                                                   order))))
                found.append(self.sql(RUNS))
            with self.subTest(name):
                self.assertEqual(found[0][0]["source"], name)
                self.assertEqual(found[1:], found[:1] * 2)

    def test_rows_that_came_under_a_batch_are_known_without_it(self):
        self.write("a.csv", TABLE)
        for batch in ("mon", "tue", "mon"):
            self.tracemine("ingest", "a.csv", "--batch", batch)
        self.assertIn("--batch NAME", self.tracemine("ingest", "a.csv").stdout)
        self.tracemine("ingest", self.write("a.csv", TABLE + "E3,pass\n"), "--batch", "mon")
        self.assertEqual(self.sql("SELECT batch, count(*) AS runs FROM runs GROUP BY 1"),
                         [{"batch": "mon", "runs": 3}, {"batch": "tue", "runs": 2}])

    def test_the_choice_of_a_scorer_is_told_once(self):
        for number in range(3):
            self.write(f"job/t{number}/result.json",
                       benchmarks.harbor_run(number, {"style": 1, "reward": 0}))
        (said,) = self.tracemine("ingest", "job").stderr.splitlines()
        self.assertIn("style, reward, 'reward' gives the verdict; --scorer", said)
        self.assertEqual(
            self.tracemine("ingest", "job", "--scorer", "style", "--replace").stderr, "")
        self.assertEqual(self.value("SELECT count(*) FROM runs WHERE outcome = 'pass'"), 3)

    def test_a_refusal_names_its_cause(self):
        self.ingest(night(), "--db", "other.db")
        for name, content, options, cause in [
            ("a.json", '```json\n[{"case": "E1", "passed": true}]\n```\n', [],
             "line 1 is not JSON"),
            ("b.csv", TABLE.replace("E1", "E\0"), [], "NUL"),
            ("c.csv", TABLE, ["--map", "verdict=Grade"], "--map names"),
            ("d.csv", TABLE, ["--as", "sqlite"], "not a SQLite file"),
            ("other.db", None, [], "tracemine merge"),
        ]:
            with self.subTest(cause):
                if content:
                    self.write(name, content)
                self.assertRegex(
                    self.tracemine("ingest", name, *options, status=2).stderr, f"^{name}.*{cause}")

    def test_a_pruned_copy_merges_without_conflicts(self):
        for db in (self.db, "old.db"):
            self.ingest(night(task="Mend it."), "--db", db)
        self.tracemine("--db", "old.db", "prune", "--before", "2028-01-01", "--yes")
        before = self.views()
        (row,) = self.tables("merge", "old.db")["merged"]
        self.assertEqual((row["known_runs"], row["conflicts"]), (6, 0))
        self.assertEqual(self.views(), before)

    def test_a_table_that_grows_after_a_merge_adds_only_its_new_rows(self):
        self.tracemine("--db", "other.db", "ingest", self.write("a.csv", TABLE))
        self.tracemine("merge", "other.db")
        self.tracemine("ingest", self.write("a.csv", TABLE + "E3,pass\n"))
        self.assertEqual(self.sql("SELECT batch, count(*) AS runs FROM runs GROUP BY 1"),
                         [{"batch": "a", "runs": 3}])
