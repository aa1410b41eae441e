"""The streams and saved logs of Claude Code, Codex and Gemini CLI."""

import json
import sys

from support import ROOT, CommandTest, json_lines

sys.path.insert(0, str(ROOT / "bench"))
import samples_agents as samples  # noqa: E402
from samples_agents import iso, session_id  # noqa: E402
from samples_benchmarks import Step  # noqa: E402

STEPS = [Step("ls", "rows.py"), Step("make", "done")]
ONE = session_id(1)
PATCH = "*** Begin Patch\n*** Update File: rows.py\n@@\n-a\n+b\n+c\n*** End Patch\n"


def claude(kind, content, **more):
    return {"type": kind, "session_id": ONE, "sessionId": ONE,
            "message": {"role": kind, "content": content}} | more


def claude_call(name, arguments, output, is_error=False, **more):
    return [claude("assistant", [{"type": "tool_use", "id": name, "name": name,
                                  "input": arguments}]),
            claude("user", [{"type": "tool_result", "tool_use_id": name, "content": output,
                             "is_error": is_error}], **more)]


def codex(kind, at=5, **payload):
    return {"timestamp": iso(1, at), "type": kind, "payload": payload}


def codex_call(name, arguments, output, kind="function_call", items=()):
    field = "arguments" if kind == "function_call" else "input"
    return [codex("response_item", type=kind, name=name, call_id=name, **{field: arguments}),
            *(codex("event_msg", type="item_completed", item=item) for item in items),
            codex("response_item", type=f"{kind}_output", call_id=name, output=output)]


def gemini_call(name, arguments, response, status="success", **more):
    return [{"id": name, "type": "gemini", "toolCalls": [
        {"id": name, "name": name, "args": arguments, "status": status,
         "result": [{"functionResponse": {"response": response}}]} | more]}]


class AgentLogTest(CommandTest):
    def read(self, records):
        """Read into a new store."""
        self.db = self.folder / f"{len(list(self.folder.glob('*.db')))}.db"
        return self.ingest(records)

    def runs(self, columns):
        return [tuple(row.values()) for row in self.sql(f"SELECT {columns} FROM runs ORDER BY 1")]

    def payloads(self, event_type):
        return [json.loads(row["payload_json"]) for row in self.sql(
            f"SELECT payload_json FROM trace_event WHERE event_type = '{event_type}' "
            "ORDER BY sequence")]


class Sessions(AgentLogTest):
    def test_the_log_replaces_the_stream_in_either_order(self):
        for cli in ("claude", "codex", "gemini"):
            stream, log = (getattr(samples, f"{cli}_{kind}") for kind in ("stream", "session"))
            self.write("E7.jsonl", json_lines(stream(1, STEPS[:1])))
            self.write(f"{ONE}.jsonl", json_lines(log(1, STEPS)))
            for order in (1, -1):
                with self.subTest(cli, order=order):
                    self.db = self.folder / f"{cli}{order}.db"
                    for file in ["E7.jsonl", f"{ONE}.jsonl"][::order]:
                        self.tracemine("ingest", file)
                    self.assertEqual(self.runs("source, tool_calls, case_id"),
                                     [(f"{cli}-session", 2, "E7")])

    def test_how_a_stream_broke_off_holds_unless_the_session_went_on(self):
        stream = samples.gemini_stream(1, STEPS)
        limit = stream[-1] | {"status": "error", "error": {"type": "FatalTurnLimitedError"}}
        outage = stream[-1] | {"status": "error", "error": {"message": "500"}}
        for number, (endings, steps, outcome) in enumerate([
                ([[limit]], STEPS, "fail"), ([[outage]], STEPS, "invalid"),
                ([[limit]], STEPS * 2, "unjudged"), ([[], [limit]], STEPS, "fail"),
                ([[outage], [outage, *samples.gemini_stream(1, [])]], STEPS, "unjudged")]):
            files = [self.write(f"{at}/E7.jsonl", json_lines(stream[:-1] + ending))
                     for at, ending in enumerate(endings)]
            log = self.write(f"{ONE}.jsonl", json_lines(samples.gemini_session(1, steps)))
            for way, calls in enumerate([[[*files, log]], [[log, *files]], zip([*files, log]),
                                         zip([log, *files])]):
                with self.subTest(number, way=way):
                    self.db = self.folder / f"{number}-{way}.db"
                    for paths in calls:
                        self.tracemine("ingest", *paths)
                    self.assertEqual(self.runs("source, outcome"), [("gemini-session", outcome)])

    def test_a_saved_stream_is_named_after_its_file_or_folder(self):
        for number, path in enumerate(["E1.jsonl", "E2.stream.jsonl", "E3/output.jsonl",
                                       f"{session_id(3)}.jsonl"]):
            self.write(f"night/{path}", json_lines(samples.claude_stream(number, STEPS)))
        self.tracemine("ingest", "night")
        self.assertEqual(self.runs("case_id, batch"),
                         [(case, "night") for case in (None, "E1", "E2", "E3")])

    def test_streams_joined_end_to_end_are_a_run_each_and_plain_lines_only_a_warning(self):
        text = "Loaded credentials.\n".join(
            json_lines(samples.gemini_stream(number, STEPS)) for number in (1, 2))
        said = self.tracemine("ingest", "-", stdin=text).stderr
        self.assertIn("not JSON were passed over: 1", said)
        self.assertEqual(self.runs("tool_calls"), [(2,), (2,)])

    def test_an_outage_is_invalid_a_limit_fails_and_success_is_no_verdict(self):
        start = {cli: getattr(samples, f"{cli}_stream")(1, STEPS)[:-1]
                 for cli in ("claude", "codex", "gemini")}
        retry = {"type": "system", "subtype": "api_retry", "error_status": 529, "error": "busy"}
        result = samples.claude_result
        for cli, ending, outcome, limit in [
            ("claude", [], "unjudged", None),
            ("claude", [retry], "invalid", None),
            ("claude", [retry, result(3)], "unjudged", None),
            ("claude", [result(3, is_error=True, result="API Error: 500")], "invalid", None),
            ("claude", [result(3, is_error=True, result="Prompt is too long")], "fail", "context"),
            ("claude", [result(3, subtype="error_max_turns")], "fail", "steps"),
            ("claude", [result(3, subtype="error_max_budget_usd")], "fail", "cost"),
            ("codex", [{"type": "error", "message": "Reconnecting"}, {"type": "turn.completed"}],
             "unjudged", None),
            ("codex", [{"type": "turn.failed", "error": {"message": "429"}}], "invalid", None),
            ("gemini", [{"type": "result", "status": "error", "error": {"message": "500"}}],
             "invalid", None),
            ("gemini", [{"type": "result", "status": "error",
                         "error": {"type": "FatalTurnLimitedError"}}], "fail", "steps"),
        ]:
            with self.subTest(cli, ending=ending):
                self.read(start[cli] + ending)
                limits = [payload.get("limit") for payload in self.payloads("run_finished")]
                self.assertEqual((self.runs("outcome"), limits or [None]), ([(outcome,)], [limit]))

    def test_a_resume_counts_tokens_once_whether_or_not_totals_are_carried_over(self):
        first, turn = samples.claude_stream(1, STEPS), samples.claude_result(4)
        carried = samples.claude_result(7, usage=turn["usage"])
        thread = samples.codex_stream(1, STEPS)
        for name, records, calls in [
            ("claude, carried", [*first, carried], 7),
            ("claude, begun again", [*first, turn], 7),
            ("claude, killed in the second turn", [*first, *samples.claude_stream(1, STEPS * 2)[
                -3:-1]], 4),
            ("codex", [*thread, thread[0], thread[-1] | {"usage": samples.codex_usage(7)}], 7),
            ("gemini", samples.gemini_stream(1, STEPS) * 2, 6),
        ]:
            with self.subTest(name):
                self.read(records)
                self.assertEqual(self.runs("input_tokens"), [(1000 * calls,)])

    def test_denials_edits_and_plans(self):
        hunks = {"structuredPatch": [{"lines": [" x", "-a", "+b", "+c"]}]}
        for cli, records in {
            "claude": [
                *claude_call("Bash", {}, "Permission to use Bash has been denied.", True),
                *claude_call("Edit", {"file_path": "rows.py"}, "ok", toolUseResult=hunks),
                *claude_call("Write", {"file_path": "lost.py"}, "Disk full", True),
                *claude_call("TodoWrite", {"todos": [{"content": "Fix"}]}, "ok")],
            "codex": [
                *codex_call("exec_command", "{}", 'exec_command failed: Rejected("no")'),
                *codex_call("apply_patch", PATCH, "Exit code: 0\nOutput:\nok", "custom_tool_call"),
                *codex_call("shell", json.dumps({"command": ["apply_patch", PATCH]}),
                            '{"output": "no such file", "metadata": {"exit_code": 1}}'),
                *codex_call("update_plan", '{"plan": [{"step": "Fix"}]}', "Plan updated")],
            "gemini": [
                *gemini_call("glob", {}, {"error": "Tool execution denied by policy."}, "error"),
                *gemini_call("replace", {"file_path": "rows.py"}, {"output": "ok"}, resultDisplay={
                    "diffStat": {"model_added_lines": 2, "model_removed_lines": 1}}),
                *gemini_call("write_file", {"file_path": "lost.py"}, {"error": "Full"}, "error"),
                *gemini_call("write_todos", {"todos": [{"description": "Fix"}]}, {"output": "ok"})],
        }.items():
            with self.subTest(cli):
                self.read(getattr(samples, f"{cli}_session")(1, []) + records)
                self.assertEqual(self.runs("tool_calls, tool_errors"), [(4, 2)])
                self.assertEqual(len(self.payloads("policy_denied")), 1)
                self.assertEqual(self.payloads("file_changed"),
                                 [{"path": "rows.py", "added": 2, "removed": 1}])
                self.assertEqual(self.payloads("plan_created"), [{"steps": ["Fix"]}])

    def test_in_code_mode_the_calls_of_a_script_count_or_else_the_script(self):
        ran = [{"type": "CommandExecution", "id": name, "command": ["/bin/bash", "-lc", name],
                "exit_code": code} for name, code in (("ls", 0), ("make", 2))]
        refused = [{"text": "Script failed\n"}, {"text": "Script error:\npatch rejected: no"}]
        self.read([*samples.codex_session(1, []),
                   *codex_call("exec", "both()", "Script completed", "custom_tool_call", ran),
                   *codex_call("exec", "patch()", refused, "custom_tool_call")])
        self.assertEqual([call["input"] for call in self.payloads("tool_requested")],
                         [{"cmd": "ls"}, {"cmd": "make"}, "patch()"])
        self.assertEqual(self.runs("tool_errors"), [(2,)])

    def test_older_logs(self):
        rollout = samples.codex_session(1, STEPS)
        chat = samples.gemini_session(1, STEPS)
        messages = {line["id"]: line for line in chat if "id" in line}
        for name, records in {
            "codex without envelopes": [
                {"id": ONE, "timestamp": iso(1, 0)}, {"record_type": "state"},
                *(line["payload"] for line in rollout if line["type"] == "response_item")],
            "gemini as one document": [chat[0] | {"messages": list(messages.values())}],
            "claude with a summary first and lines repeated": [
                {"type": "summary", "leafUuid": "x"}, *samples.claude_session(1, STEPS) * 2],
        }.items():
            with self.subTest(name):
                self.read(records)
                self.assertEqual(self.runs("tool_calls"), [(2,)])
                self.assertEqual(self.payloads("run_started")[0]["task"], samples.TASK)

    def test_a_codex_fork_leaves_out_the_history_that_it_copied(self):
        own = samples.codex_session(2, STEPS[:1], forked_from_id=ONE)
        copied = [line | {"timestamp": iso(2, 0)} for line in samples.codex_session(1, STEPS)]
        self.read([own[0], *copied, *own[1:]])
        self.assertEqual(self.runs("tool_calls, input_tokens"), [(1, 2000)])
        self.assertEqual(self.payloads("run_started")[0]["session_id"], session_id(2))


def old_codex(*events, prompt="Fix it."):
    """Return what `codex exec --json` printed before version 0.44."""
    settings = {"workdir": "/w", "model": "m", "provider": "p", "approval": "never",
                "sandbox": "read-only"}
    return [settings, {"prompt": prompt},
            *({"id": "0", "msg": event} for event in ({"type": "task_started"}, *events))]


def old_call(kind, call_id, begin, **end):
    return [{"type": f"{kind}_begin", "call_id": call_id} | begin,
            {"type": f"{kind}_end", "call_id": call_id} | end]


def old_command(nanoseconds=5_000_123, **end):
    return old_call("exec_command", "c1", {"command": ["bash", "-lc", "make"]}, exit_code=2,
                    duration={"secs": 1, "nanos": nanoseconds}, **end)


class OldCodexStreams(AgentLogTest):
    def test_each_kind_of_call_is_read_with_its_result(self):
        changes = {"rows.py": {"update": {"unified_diff": "@@\n-a\n+b\n+c\n"}}}
        lookup = {"server": "db", "tool": "find", "arguments": {"row": 1}}
        self.read(old_codex(
            {"type": "agent_reasoning", "text": samples.THOUGHT},
            *old_command(stdout="building", stderr="no rule"),
            *old_call("patch_apply", "c2", {"changes": changes}, success=False, stderr="stale"),
            *old_call("patch_apply", "c3", {"changes": changes}, success=True, stdout="done"),
            *old_call("mcp_tool_call", "c4", {"invocation": lookup}, result={"Err": "gone"}),
            *old_call("mcp_tool_call", "c5", lookup,
                      result={"Ok": {"content": [{"type": "text", "text": "one"}]}}),
            *old_call("web_search", "c6", {}, query="rows"),
            {"type": "plan_update", "plan": [{"step": "test", "status": "pending"}]},
            {"type": "agent_message", "message": "Fixed."}))
        calls = self.sql("SELECT tool, output, exit_code, failed FROM tool_calls ORDER BY sequence")
        self.assertEqual([tuple(call.values()) for call in calls], [
            ("exec_command", "building\nno rule", 2, 1), ("apply_patch", "stale", None, 1),
            ("apply_patch", "done", None, 0), ("mcp__db__find", "gone", None, 1),
            ("mcp__db__find", "one", None, 0), ("web_search", None, None, 0)])
        self.assertEqual(self.payloads("tool_requested")[0]["input"], {"cmd": "make"})
        self.assertEqual(self.payloads("tool_completed")[0]["duration_ms"], 1005)
        self.assertEqual(self.payloads("file_changed"),
                         [{"path": "rows.py", "added": 2, "removed": 1}])
        self.assertEqual(self.payloads("plan_created"), [{"steps": ["test"]}])
        self.assertEqual([message["text"] for message in self.payloads("message")],
                         ["Fix it.", "Fixed."])
        self.assertEqual(self.runs("source, harness, model"), [("codex-stream", "codex", "m")])

    def test_tokens_count_once_in_both_spellings(self):
        flat = [samples.codex_usage(1)] * 2
        repeated = [{"info": None}, *({"info": {"total_token_usage": samples.codex_usage(calls),
                                                "last_token_usage": samples.codex_usage(1)}}
                                      for calls in (1, 1, 2, 2))]
        for counts in (flat, repeated):
            self.read(old_codex(*(count | {"type": "token_count"} for count in counts)))
            self.assertEqual(self.runs("input_tokens, output_tokens"), [(2000, 100)])

    def test_an_outage_is_invalid_unless_the_agent_went_on(self):
        answer = {"type": "agent_message", "message": "Fixed."}
        for kind, text, outcome in [("error", "500", "invalid"), ("stream_error", "500", "invalid"),
                                    ("background_event", "stream error: 500", "invalid"),
                                    ("background_event", "retrying a command", "unjudged")]:
            with self.subTest(kind, text=text):
                notice = {"type": kind, "message": text}
                self.read(old_codex(notice) + old_codex(notice, answer))
                self.assertEqual(self.runs("outcome"), sorted([(outcome,), ("unjudged",)]))

    def test_a_stream_that_grows_is_one_run_and_a_trial_that_does_the_same_is_another(self):
        answer = {"type": "agent_message", "message": "Fixed."}
        for events in (old_command(), [*old_command(), answer], [*old_command(7), answer]):
            self.ingest(old_codex(*events))
        self.assertEqual(self.runs("tool_calls"), [(1,), (1,)])
        self.assertEqual(len(self.payloads("message")), 4)

    def test_a_newer_stream_in_the_same_file_is_a_run_of_its_own(self):
        self.read(old_codex(*old_command()) + samples.codex_stream(1, STEPS))
        self.assertEqual(self.runs("tool_calls"), [(1,), (2,)])


class SubAgents(AgentLogTest):
    def families(self):
        """The parent's log and then its sub-agent's, with three calls between them."""
        parent, child = samples.claude_session(1, STEPS), samples.claude_session(1, STEPS[:1], "a1")
        linked = [line | {"toolUseResult": {"agentId": "a1"}} if line["uuid"] == "1_0_result"
                  else line for line in parent]
        spawned = session_id(1, 1)
        thread = samples.codex_session(1, STEPS)
        first_call = next(line["payload"] for line in thread if "name" in line["payload"])
        first_call["name"] = "spawn_agent"
        return {
            "claude": {f"p/{ONE}.jsonl": parent, f"p/{ONE}/subagents/agent-a1.jsonl": child},
            "older claude": {f"p/{ONE}.jsonl": linked, "p/agent-a1.jsonl": child},
            "renamed claude": {"p/E1.jsonl": linked, "p/E1.child.jsonl": child},
            "codex": {f"2027/01/01/rollout-1-{ONE}.jsonl": thread,
                      f"2027/01/02/rollout-2-{spawned}.jsonl": samples.codex_session(
                          1, STEPS[:1], id=spawned,
                          source={"subagent": {"thread_spawn": {"parent_thread_id": ONE}}})},
            "gemini": {f"chats/session-1-{ONE[:8]}.jsonl": samples.gemini_session(1, STEPS),
                       f"chats/{ONE}/a1.jsonl": samples.gemini_session(2, STEPS[:1], "subagent")},
        }

    def test_they_are_part_of_their_parents_run_however_it_is_named(self):
        for name, files in self.families().items():
            parent, child = (self.write(f"{name}/{path}", json_lines(records))
                             for path, records in files.items())
            ways = [[parent], [parent.parent], [name], [child, parent]]
            for way, paths in enumerate(ways[1:] if name == "renamed claude" else ways):
                with self.subTest(name, paths=paths):
                    self.db = self.folder / f"{name}{way}.db"
                    self.tracemine("ingest", *paths)
                    self.assertEqual(self.runs("tool_calls, input_tokens"), [(3, 5000)])
                    calls = self.payloads("tool_requested")
                    self.assertEqual(sum("agent" in call for call in calls), 1)

    def test_one_named_alone_points_to_its_parent(self):
        parent, child = (self.write(path, json_lines(records))
                         for path, records in self.families()["claude"].items())
        self.assertIn(f"ingest {parent}", self.tracemine("ingest", child).stderr)
        self.assertEqual(self.runs("run_id"), [])

    def test_without_their_parent_they_stand_for_its_run_until_it_comes(self):
        for agent in ("a1", "a2"):
            self.write(f"p/{ONE}/subagents/agent-{agent}.jsonl",
                       json_lines(samples.claude_session(1, STEPS[:1], agent)))
        self.tracemine("ingest", "p")
        self.assertEqual(self.runs("tool_calls"), [(2,)])
        self.write(f"p/{ONE}.jsonl", json_lines(samples.claude_session(1, STEPS)))
        self.tracemine("ingest", "p")
        self.assertEqual(self.runs("tool_calls"), [(4,)])
