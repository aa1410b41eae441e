"""What the readers of benchmark jobs have in common: identity, totals, and bad input."""

import copy
import json
import random
import shutil
import sys

from support import ROOT, CommandTest

sys.path.insert(0, str(ROOT / "bench"))
import samples_benchmarks as samples  # noqa: E402
from samples_benchmarks import Action, Step  # noqa: E402

STEPS = [Step("ls", "rows.py\n"), Step("python rows.py", "KeyError: 'row'\n", 1), Step("true")]
ACTIONS = [Action("get_booking", {"id": 1}),
           Action("cancel_booking", {"id": 2}, "Error: not found"),
           Action("cancel_booking", {"id": 1})]


def conversation(number, steps):
    state, events = samples.openhands_sdk_run(number, steps)
    return {f"c{number}/base_state.json": state} | {
        f"c{number}/events/event-{index:05}-e.json": event for index, event in enumerate(events)}


# The files of run `number` with these steps, by format.
GROWING = {
    "mini-swe-agent": lambda number, steps: {f"{number}/a.traj.json": samples.mini_swe_agent_run(
        number, steps, "Submitted" if steps == STEPS else "")},
    "swe-agent": lambda number, steps: {f"{number}/a.traj": samples.swe_agent_run(
        number, steps, "submitted" if steps == STEPS else "")},
    "atif": lambda number, steps: {f"{number}.json": samples.atif_run(number, steps)},
    "openhands-events": lambda number, steps: {
        f"{number}.json": samples.openhands_events_run(number, steps)},
    "openhands-sdk": conversation,
}
WHOLE = {name: files(1, STEPS) for name, files in GROWING.items()} | {
    "harbor": {"t/result.json": samples.harbor_run(1, {"reward": 0}, "AgentTimeoutError"),
               "t/agent/trajectory.json": samples.atif_run(1, STEPS)},
    "tau-bench": {"model-1-airline.json": [samples.tau_bench_run(1, ACTIONS, ACTIONS[:2], 0)]},
    "tau2-bench": {"a.json": samples.tau2_bench_results(
        [samples.tau2_bench_run(1, ACTIONS, ACTIONS[:2], 0)])},
    "openhands-output": {"output.jsonl": samples.openhands_output_run(1, STEPS)},
}
REPORTS = {"m/a/report.json": {"a": samples.swe_bench_case_report(False)},
           "m.run.json": {"resolved_ids": ["a"], "unresolved_ids": ["b"], "error_ids": ["c"]}}


def places_in(value):
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


class BenchmarkFormats(CommandTest):
    def write_all(self, folder, files):
        for name, content in files.items():
            self.write(f"{folder}/{name}", content)
        return self.folder / folder

    def runs_of(self, source, columns):
        return [tuple(row.values()) for row in self.sql(
            f"SELECT {columns} FROM runs WHERE source = '{source}' ORDER BY 1")]

    def test_each_call_and_token_is_counted_once(self):
        self.tracemine("ingest", *(self.write_all(name, files) for name, files in WHOLE.items()))
        for name in WHOLE:
            with self.subTest(name):
                tokens = (None, None) if name == "tau-bench" else (3000, 150)
                self.assertEqual(
                    self.runs_of(name,
                                 "model, tool_calls, tool_errors, input_tokens, output_tokens"),
                    [("model-1", 3, 1, *tokens)])

    def test_neither_system_prompts_nor_reasoning_are_stored(self):
        self.tracemine("ingest", "--keep", "full",
                       *(self.write_all(name, files) for name, files in WHOLE.items()))
        stored = self.value("SELECT group_concat(payload_json) FROM trace_event")
        self.assertIn("Next I run this.", stored)
        self.assertNotIn("You work in a shell", stored)
        self.assertNotIn("private thought", stored)

    def test_a_run_that_is_saved_again_as_it_grows_stays_one_run(self):
        for count in (1, 2, 3):
            for name, files in GROWING.items():
                self.write_all(f"all/{name}", files(1, STEPS[:count]))
            self.tracemine("ingest", "all")
            for name in GROWING:
                with self.subTest(name, steps=count):
                    self.assertEqual(self.runs_of(name, "tool_calls, input_tokens = 3000 IS TRUE"),
                                     [(count, count == 3)])

    def test_two_trials_that_do_the_same_are_two_runs(self):
        for name, files in GROWING.items():
            self.write_all(f"all/{name}", files(1, STEPS) | files(2, STEPS))
        self.tracemine("ingest", "all")
        for name in GROWING:
            with self.subTest(name):
                self.assertEqual(self.runs_of(name, "count(*)"), [(2,)])

    def test_a_copy_in_another_folder_adds_nothing(self):
        for name, write in samples.FORMATS.items():
            write(self.folder / "all" / name, 1)
        first = self.tables("ingest", "all")["ingested"]
        self.assertEqual({row["format"] for row in first if row["runs"]}, set(samples.FORMATS))
        before = self.sql("SELECT * FROM runs ORDER BY run_id")
        shutil.move(self.folder / "all", self.folder / "elsewhere")
        again = self.tables("ingest", "elsewhere")["ingested"]
        self.assertEqual(sum(row["events"] for row in again), 0)
        self.assertEqual(self.sql("SELECT * FROM runs ORDER BY run_id"), before)

    def test_a_files_name_identifies_a_run_only_if_its_content_cannot(self):
        crashed = {"trajectory": [], "history": [], "info": {"exit_status": "exit_error"}}
        timed, untimed = (samples.swe_agent_run(number, STEPS) for number in (1, 2))
        for step in untimed["trajectory"]:
            del step["execution_time"]
        self.write_all("all", {"a.traj": crashed, "b.traj": crashed, "c.traj": timed,
                               "d.traj": untimed, "e.traj": timed, "f.traj": untimed})
        self.tracemine("ingest", "all")
        self.assertEqual(self.runs_of("swe-agent", "case_id"), [("a",), ("b",), ("c",), ("d",)])

    def test_a_byte_order_mark_crlf_and_sorted_keys_change_nothing(self):
        for name, files in WHOLE.items():
            self.write_all(f"plain/{name}", files)
            self.write_all(f"saved/{name}", {
                path: "\ufeff" + json.dumps(content, indent=1, sort_keys=True).replace("\n", "\r\n")
                for path, content in files.items()})
        query = "SELECT run_id, source, case_id, model, outcome, tool_calls FROM runs ORDER BY 1"
        self.tracemine("ingest", "plain")
        self.tracemine("--db", "other.db", "ingest", "saved")
        self.assertEqual(self.sql(query, self.folder / "other.db"), self.sql(query))

    def test_the_files_that_lie_beside_runs_are_not_runs(self):
        self.write_all("job", {
            "config.json": {"job_name": "job", "agents": [{"name": "a"}], "tasks": [{"path": "t"}]},
            "lock.json": {"schema_version": 2, "task": {"name": "t"}, "agent": {"name": "a"}},
            "result.json": {"id": "j", "n_total_trials": 1, "stats": {},
                            "trial_results": [samples.harbor_run(1, {"reward": 1})]},
            "preds.json": {"a": {"instance_id": "a", "model_name_or_path": "m", "model_patch": ""}},
            "chat.json": [{"role": "system", "content": "Be brief."},
                          {"role": "user", "content": "Hi"}],
        } | WHOLE["atif"])
        self.tracemine("ingest", "job")
        self.assertEqual(self.sql("SELECT source FROM runs"), [{"source": "atif"}])

    def test_a_malformed_run_is_reported_with_its_cause_and_the_rest_is_kept(self):
        good = samples.tau_bench_run(1, ACTIONS, ACTIONS, 1)
        cases = [({"a.json": [good, {"reward": 1}]}, "no task_id"),
                 ({"a.json": {"trajectory_format": "mini-swe-agent-1", "messages": 1}}, "messages"),
                 ({"a.json": {"schema_version": "ATIF-v1.7", "steps": "none"}}, "steps"),
                 ({"t/result.json": '{"trial_name": "t", "task_name": "t", ]'}, "result.json")]
        for number, (files, cause) in enumerate(cases):
            with self.subTest(cause):
                done = self.tracemine("ingest", self.write_all(f"bad{number}", files), status=2)
                self.assertIn(cause, done.stderr)
        self.assertEqual(self.sql("SELECT source FROM runs"), [{"source": "tau-bench"}])

    def test_values_of_the_wrong_type_never_crash_a_reader(self):
        rng = random.Random(7)
        strays = [None, True, -1, 1e300, "", "x", [], [[]], [1, "x"], {}, {"0": {"role": "user"}}]
        for name, files in (WHOLE | {"swe-bench": REPORTS}).items():
            for number in range(60):
                changed = copy.deepcopy(files)
                places = [place for content in changed.values() for place in places_in(content)]
                for parent, key in rng.sample(places, 1 + number % 12):
                    parent[key] = copy.deepcopy(rng.choice(strays))
                self.write_all(f"all/{name}/{number}", changed)
        self.tracemine("ingest", "all", status=2)
        sources = {row["source"] for row in self.sql("SELECT source FROM runs")}
        self.assertGreaterEqual(sources, set(WHOLE))
