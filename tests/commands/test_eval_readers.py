"""Inspect's logs, promptfoo's results and OpenTelemetry traces."""

import base64
import json
import sys
import warnings
import zipfile

from support import ROOT, CommandTest, json_lines

sys.path.insert(0, str(ROOT / "bench"))
import samples_agents as samples  # noqa: E402
from samples_agents import inspect_header, inspect_sample, iso, promptfoo_row, span  # noqa: E402
from samples_benchmarks import Step  # noqa: E402

STEPS = [Step("ls", "rows.py")]


class ReaderTest(CommandTest):
    def runs(self, columns, order="case_id"):
        return [tuple(row.values())
                for row in self.sql(f"SELECT {columns} FROM runs ORDER BY {order}")]

    def field(self, event_type, name):
        return [json.loads(row["payload_json"]).get(name) for row in self.sql(
            f"SELECT payload_json FROM trace_event WHERE event_type = '{event_type}' "
            "ORDER BY run_id, sequence")]


class Inspect(ReaderTest):
    def read(self, changes, *options, **more):
        rows = [inspect_sample(number, STEPS, **change) for number, change in enumerate(changes)]
        self.write("log.json", inspect_header() | {"samples": rows})
        return self.tracemine("ingest", "log.json", *options, **more).stderr

    def test_score_values_mean_what_they_do_in_inspect(self):
        values = ["C", "I", "P", "N", True, 0.25, "yes", "1.0", float("nan"), "A+"]
        said = self.read([{"scores": {"tests": {"value": value}}} for value in values])
        self.assertEqual(self.runs("outcome, score"), [
            ("pass", 1), ("fail", 0), ("fail", 0.5), ("fail", 0), ("pass", 1), ("fail", 0.25),
            ("pass", 1), ("pass", 1), ("unjudged", None), ("unjudged", None)])
        self.assertIn("neither numbers nor", said)

    def test_labels_and_the_judges_explanation(self):
        self.read([{"scores": {"tests": {"value": "P", "explanation": "half"}}}], "--pass-at", 0.5)
        self.assertEqual(self.runs("suite, case_id, trial, harness, model, outcome"),
                         [("parsing", "0", 1, "react", "model-a", "pass")])
        self.assertEqual(self.field("verification_passed", "output"), ["half"])
        self.assertEqual(self.field("run_started", "budget"), [{"messages": 80}])

    def test_of_several_scorers_the_first_is_used_unless_another_is_named(self):
        both = [{"scores": {"tests": {"value": "C"}, "rubric": {"value": {"a": 1, "b": 0}}}}] * 2
        self.assertIn("The scorers are tests, rubric.a, rubric.b",
                      self.read(both, "--scorer", "style", status=2))
        self.assertEqual(self.runs("outcome"), [])
        self.assertEqual(self.read(both).count("--scorer NAME"), 1)
        self.assertEqual(self.runs("outcome"), [("pass",)] * 2)
        self.db = self.folder / "other.db"
        self.read(both, "--scorer", "rubric.b")
        self.assertEqual(self.runs("outcome"), [("fail",)] * 2)
        self.assertEqual(self.field("run_finished", "scorer"), ["rubric.b"] * 2)

    def test_a_score_wins_over_an_error_and_a_limit_without_one_fails(self):
        error, limit = {"error": {"message": "Sandbox died"}}, {"limit": {"type": "working"}}
        self.read([error, error | {"scores": {}}, limit, limit | {"scores": None}])
        self.assertEqual(self.runs("outcome"), [("pass",), ("invalid",), ("pass",), ("fail",)])

    def test_cached_and_reasoning_tokens_count_once_however_the_provider_gives_them(self):
        names = ("input_tokens", "input_tokens_cache_read", "output_tokens", "reasoning_tokens")
        self.read([{"model_usage": {"m": dict(zip(names, counts), total_tokens=1050)}}
                   for counts in [(1000, 600, 50, 20), (400, 600, 50, 20), (700, 300, 50, 0),
                                  (1000, 600, 30, 20)]])
        self.assertEqual(self.runs("input_tokens, output_tokens"), [(1000, 50)] * 4)

    def test_attachments_denials_and_the_calls_of_an_agent_used_as_a_tool(self):
        sample = inspect_sample(0, STEPS, attachments={"f0": "No such command"})
        sample["messages"][3]["error"] = {"type": "approval", "message": "Not allowed"}
        sample["events"].append({"event": "tool", "id": "inner", "function": "python",
                                 "timestamp": iso(0, 1.5), "result": "attachment://f0"})
        self.read([sample])
        self.assertEqual(self.field("tool_requested", "agent"), [None, "bash"])
        self.assertEqual(self.field("tool_completed", "output"), ["No such command"])
        self.assertEqual(self.field("policy_denied", "reason"), ["rows.py\nNot allowed"])

    def test_calls_that_were_trimmed_from_the_messages_count_and_a_scorers_do_not(self):
        steps = [Step(f"step{number}", f"output{number}") for number in range(3)]
        for first_kept in range(2, 9):
            with self.subTest(first_kept=first_kept):
                sample = inspect_sample(0, steps)
                del sample["messages"][2:first_kept]
                sample["events"] += [
                    {"event": "span_begin", "type": "scorers", "timestamp": iso(0, 20)},
                    {"event": "tool", "id": "g", "function": "grade", "timestamp": iso(0, 21)}]
                self.db = self.folder / f"{first_kept}.db"
                self.read([sample])
                self.assertEqual(self.field("tool_completed", "output"),
                                 [step.output for step in steps])
                self.assertEqual(self.runs("tool_calls"), [(3,)])

    def test_an_eval_file_and_its_json_twin_hold_the_same_runs(self):
        self.read([{}, {}])
        with zipfile.ZipFile(self.folder / "twin.eval", "w") as archive:
            for number in range(3):
                archive.writestr(f"samples/{number}_epoch_1.json",
                                 json.dumps(inspect_sample(number, STEPS)))
            archive.writestr("samples/3_epoch_1.json", '{"id": ')
            archive.writestr("header.json", json.dumps(inspect_header()))
        said = self.tracemine("ingest", "twin.eval", status=2).stderr
        self.assertIn("samples/3_epoch_1.json", said)
        self.assertEqual(self.runs("batch, suite"), [("parsing_T1", "parsing")] * 3)

    def test_of_a_sample_that_ran_or_was_logged_again_the_last_counts(self):
        broken = inspect_sample(2, [], scores={}, error={"message": "Sandbox died"})
        again = inspect_sample(2, STEPS, uuid="again", started_at=iso(9, 0))
        kept = inspect_sample(0, STEPS)
        samples.write_eval(self.folder / "1.eval", inspect_header(), iter([kept, broken]))
        with warnings.catch_warnings(action="ignore"):
            samples.write_eval(self.folder / "2.eval", inspect_header(run_id="r2"),
                               iter([kept, again | {"scores": {"tests": {"value": "I"}}}, again]))
        self.tracemine("ingest", "2.eval", "1.eval")
        self.assertEqual(self.runs("case_id, outcome"), [("0", "pass"), ("2", "pass")])


class Promptfoo(ReaderTest):
    def test_a_failed_assertion_fails_and_a_providers_error_is_invalid(self):
        broken = {"gradingResult": None, "error": "API error: 503"}
        older = promptfoo_row(5, [], **broken)
        del older["failureReason"]
        rows = [promptfoo_row(0, [], score=0.5), promptfoo_row(1, []),
                promptfoo_row(3, [], failureReason=2, **broken), older]
        self.ingest([samples.promptfoo_document(rows)])
        self.assertEqual(self.runs("outcome, score", "1"),
                         [("fail", 0), ("invalid", None), ("invalid", None), ("pass", 0.5)])
        self.assertEqual(self.field("verification_failed", "output"),
                         ['Expected output to contain "rows"'])

    def test_repeats_are_trials_of_one_case_and_both_forms_hold_the_same_runs(self):
        rows = [promptfoo_row(0, [], id=f"r{trial}", testIdx=trial, repeatIndex=trial)
                for trial in range(2)]
        self.write("out.json", samples.promptfoo_document(rows))
        self.write("out.jsonl", json_lines(rows))
        self.tracemine("ingest", "out.json", "out.jsonl")
        self.assertEqual(self.runs("suite, harness, model, trial", "trial"),
                         [("parsing", "terse", "model-a", trial) for trial in range(2)])
        self.assertEqual(self.value("SELECT count(DISTINCT case_id) FROM runs"), 1)

    def test_the_document_may_open_with_any_key(self):
        document = {"author": None} | samples.promptfoo_document([promptfoo_row(0, [])])
        self.tracemine("ingest", self.write("out.json", document))
        self.assertEqual(self.runs("suite, outcome"), [("parsing", "pass")])

    def test_reasoning_before_an_answer_is_left_out_and_a_cached_answer_has_no_tokens(self):
        self.ingest([promptfoo_row(0, [], response={
            "output": "Thinking: hm\n\nso\nSignature: c2ln\n\nFour.\n\nSurely.", "cached": True,
            "tokenUsage": {"total": 9, "cached": 9}})])
        self.assertEqual(self.field("message", "text"), [samples.TASK, "Four.\n\nSurely."])
        self.assertEqual(self.runs("input_tokens"), [(None,)])


def chat(name="chat", parent="", start=0, end=1, attributes=(), **more):
    return span(0, name, parent, start, end, {"gen_ai.request.model": "m", **dict(attributes)},
                **more)


def event(name, **attributes):
    return {"name": name, "attributes": span(0, "", "", 0, 0, attributes)["attributes"]}


class Traces(ReaderTest):
    def test_each_convention_gives_the_same_messages_and_calls(self):
        call = {"id": "c1", "function": {"name": "bash", "arguments": '{"command": "ls"}'}}
        history = [("system", "Be brief"), *[("user", "Old"), ("assistant", "Older")] * 5,
                   ("user", "Go")]

        def flat(prefix):
            return dict(sorted((f"{prefix % index}.{key}", value)
                               for index, message in enumerate(history)
                               for key, value in zip(("role", "content"), message)))

        answer = "llm.output_messages.0.message"
        for name, shape in {
            "OpenInference": {"attributes": flat("llm.input_messages.%d.message") | {
                "openinference.span.kind": "LLM",
                f"{answer}.contents.0.message_content.text": "On it",
                f"{answer}.tool_calls.0.tool_call.function.name": "bash",
                f"{answer}.tool_calls.0.tool_call.function.arguments": '{"command": "ls"}'}},
            "indexed GenAI": {"attributes": flat("gen_ai.prompt.%d") | {
                "gen_ai.completion.0.content": "On it",
                "gen_ai.completion.0.tool_calls.0.name": "bash",
                "gen_ai.completion.0.tool_calls.0.arguments": '{"command": "ls"}'}},
            "an event for each message": {"events": [
                *(event(f"gen_ai.{role}.message", content=text) for role, text in history),
                event("gen_ai.choice",
                      message=json.dumps({"content": "On it", "tool_calls": [call]}))]},
            "content events": {"events": [
                event("gen_ai.content.prompt", **{"gen_ai.prompt": json.dumps(
                    [{"role": role, "content": text} for role, text in history])}),
                event("gen_ai.content.completion", **{"gen_ai.completion": json.dumps(
                    [{"role": "assistant", "content": "On it", "tool_calls": [call]}])})]},
        }.items():
            with self.subTest(name):
                self.db = self.folder / f"{name}.db"
                self.ingest([samples.otlp_request([chat(**shape)])])
                self.assertEqual(self.field("message", "text"), ["Go", "On it"])
                self.assertEqual(self.field("tool_requested", "input"), [{"command": "ls"}])

    def test_a_call_that_several_libraries_report_counts_once(self):
        tokens = samples.token_attributes(1)
        tool = span(0, "tool", "outer", 3, 6, {"gen_ai.tool.name": "helper"})
        self.ingest([
            samples.otlp_request([chat("outer", "", 0, 7, tokens), tool,
                                  chat("helper", "tool", 4, 5, tokens),
                                  chat("framework", "", 10, 14, tokens),
                                  chat("wrapper", "", 20, 24, tokens),
                                  chat("wrapped", "wrapper", 21, 22, tokens)]),
            samples.otlp_request([chat("client", "", 11, 13, tokens)] * 2, scope="client")])
        self.assertEqual(self.runs("input_tokens, tool_calls"), [(4000, 1)])

    def test_a_trace_is_one_run_in_every_export(self):
        spans = samples.genai_spans(0, STEPS)
        encoded = base64.b64encode(bytes.fromhex(spans[0]["traceId"])).decode()
        self.write("t/tempo.json", {"batches": [{"instrumentationLibrarySpans": [
            {"spans": [given | {"traceId": encoded} for given in spans]}]}]})
        self.write("t/requests.json", [samples.otlp_request([given]) for given in spans[::-1]])
        self.write("t/jaeger.json", samples.jaeger_trace(spans))
        self.assertEqual([row["files"] for row in self.tables("ingest", "t")["ingested"]], [1, 2])
        self.assertEqual(self.runs("harness, model, tool_calls"), [("fixer", "model-a", 1)])

    def test_outcomes_and_traces_that_are_no_runs(self):
        failed = {"status": {"code": "STATUS_CODE_ERROR", "message": "503"}}
        said = self.ingest([samples.otlp_request([
            given | {"traceId": trace} for trace, spans in {
                "a": [chat(attributes={"test.case.name": "a"}, **failed)],
                "b": [chat(attributes={"test.case.name": "b"}, **failed), chat("retry", "", 2, 3)],
                "c": [chat("x", "y"), span(0, "y", "x", 0, 1, {
                    "test.case.name": "c", "test.case.result.status": "fail"})],
                "d": [span(0, "GET", "", 0, 1, {})]}.items() for given in spans])]).stderr
        self.assertEqual(self.runs("outcome"), [("invalid",), ("unjudged",), ("fail",)])
        self.assertIn("passed over: 1", said)
