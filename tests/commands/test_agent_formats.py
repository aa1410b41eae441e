"""What holds for every format of agent CLIs, Inspect, promptfoo and OpenTelemetry alike."""

import copy
import json
import random
import shutil
import sys

from support import ROOT, CommandTest

sys.path.insert(0, str(ROOT / "bench"))
import samples_agents as samples  # noqa: E402
from samples_benchmarks import SYSTEM_PROMPT, Step  # noqa: E402

STEPS = [Step("cat rows.py", "return rows[:-1]"),
         Step("python check.py", "Traceback (most recent call last):\nKeyError: 'row'", 1),
         Step("git status", "clean")]

# The records of a file with one run.
FORMATS = {
    "claude-stream": samples.claude_stream,
    "claude-session": samples.claude_session,
    "codex-stream": samples.codex_stream,
    "codex-session": samples.codex_session,
    "gemini-stream": samples.gemini_stream,
    "gemini-session": samples.gemini_session,
    "inspect": lambda *run: [samples.inspect_header()
                             | {"samples": [samples.inspect_sample(*run)]}],
    "promptfoo": lambda *run: [samples.promptfoo_document([samples.promptfoo_row(*run)])],
    "otlp": lambda *run: [samples.otlp_request([span]) for span in samples.genai_spans(*run)],
    "jaeger": lambda *run: [{"data": [samples.jaeger_trace(samples.genai_spans(*run))]}],
}
AGENT_CLIS = [name for name in FORMATS if "-" in name]


def places_in(value):
    for key in (value if isinstance(value, dict) else range(len(value))):
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from places_in(value[key])


class AgentFormats(CommandTest):
    def write_all(self, folder, spell=samples.as_lines):
        for number, (name, make) in enumerate(FORMATS.items()):
            self.write(f"{folder}/{name}.json", spell(make(number, STEPS)))

    def events(self, db=None):
        return self.sql("SELECT * FROM trace_event ORDER BY run_id, sequence", db)

    def test_each_call_and_token_is_counted_once(self):
        self.write_all("night")
        self.tracemine("ingest", "night")
        rows = self.sql("SELECT source, tool_calls, tool_errors, input_tokens, output_tokens "
                        "FROM runs")
        counted = {row.pop("source"): tuple(row.values()) for row in rows}
        self.assertEqual(counted, dict.fromkeys(FORMATS, (3, 1, 4000, 200))
                         | {"promptfoo": (0, 0, 1000, 50)})

    def test_a_command_has_its_exit_code_and_its_bare_output(self):
        self.write_all("night")
        self.tracemine("ingest", "night")
        rows = self.sql("SELECT source, output FROM tool_calls JOIN runs USING (run_id) "
                        "WHERE exit_code = 1")
        self.assertEqual({row["source"]: row["output"] for row in rows},
                         dict.fromkeys(set(AGENT_CLIS) - {"gemini-stream"}, STEPS[1].output))

    def test_reasoning_system_prompts_and_headers_are_not_stored(self):
        self.write_all("night")
        self.tracemine("ingest", "night", "--keep", "full")
        stored = json.dumps(self.events())
        self.assertEqual(self.value("SELECT count(*) FROM trace_event WHERE event_type = 'message' "
                                    f"AND instr(payload_json, '{samples.ANSWER}')"), len(FORMATS))
        for private in (samples.THOUGHT, SYSTEM_PROMPT[:20], "edge-7", "environment_context"):
            self.assertNotIn(private, stored)

    def test_a_copy_under_other_names_adds_nothing(self):
        self.write_all("night")
        self.tracemine("ingest", "night")
        before = self.events(), self.sql("SELECT * FROM runs")
        (self.folder / "copy").mkdir()
        for file in (self.folder / "night").iterdir():
            shutil.copy(file, self.folder / "copy" / f"other-{file.name}")
        self.tracemine("ingest", "copy")
        self.assertEqual((self.events(), self.sql("SELECT * FROM runs")), before)

    def test_a_byte_order_mark_crlf_indents_and_sorted_keys_change_nothing(self):
        self.write_all("clean")
        self.write_all("saved", lambda records: "\ufeff" + "\n\n".join(
            json.dumps(record, indent=2, sort_keys=True) for record in records
        ).replace("\n", "\r\n"))
        self.tracemine("ingest", "clean")
        self.tracemine("--db", "other.db", "ingest", "saved")
        self.assertEqual(self.events(self.folder / "other.db"), self.events())

    def test_a_file_that_grows_stays_one_run(self):
        for name in AGENT_CLIS:
            with self.subTest(name):
                text = samples.as_lines(FORMATS[name](1, STEPS))
                for size in (len(text) * 2 // 3, len(text) * 5 // 6, len(text)):
                    self.write("log.jsonl", text[:size])
                    self.tracemine("--db", f"{name}.db", "ingest", "log.jsonl")
                self.assertEqual(
                    self.sql("SELECT tool_calls, output_tokens, outcome FROM runs",
                             self.folder / f"{name}.db"),
                    [{"tool_calls": 3, "output_tokens": 200, "outcome": "unjudged"}])

    def test_a_broken_line_is_reported_and_the_rest_is_kept(self):
        for number, name in enumerate([*AGENT_CLIS, "otlp"]):
            lines = samples.as_lines(FORMATS[name](number, STEPS)).splitlines(keepends=True)
            self.write(f"night/{name}.jsonl", "".join([*lines[:3], '{"a": ]\n', *lines[3:]]))
        said = self.tracemine("ingest", "night", status=2).stderr
        self.assertEqual(said.count(".jsonl:4:"), 7, said)
        self.assertEqual(self.value("SELECT sum(tool_calls) FROM runs"), 21)

    def test_values_of_the_wrong_type_never_crash_a_reader(self):
        rng = random.Random(6)
        odd = [None, True, -1, 2**63 - 1, -2**63, 1e300, "", "x", "../..", [], [[]], {}, [{}],
               {"type": {}}, ["a", 1], "[1]", '{"content": 1}']
        for index, (name, make) in enumerate(FORMATS.items()):
            for number in range(60 * index, 60 * (index + 1)):
                records = copy.deepcopy(make(number, STEPS))
                for parent, key in rng.sample(list(places_in(records)), 6):
                    parent[key] = copy.deepcopy(rng.choice(odd))
                self.write(f"{name}/{number}.json", samples.as_lines(records))
            self.write(f"{name}/last.json", "{]\n")
            files = sorted((self.folder / name).iterdir())
            self.tracemine("ingest", "--as", name, *files, status=2)
        self.assertEqual(self.value("SELECT count(DISTINCT source) FROM runs"), len(FORMATS))
