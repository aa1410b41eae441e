"""What each reader of benchmark jobs makes of its format's dialects, endings and verdicts."""

import json
import sys

from support import ROOT, CommandTest, json_lines

sys.path.insert(0, str(ROOT / "bench"))
import samples_benchmarks as samples  # noqa: E402
from samples_benchmarks import Action, Step  # noqa: E402

STEPS = [Step("ls", "rows.py\n"), Step("python rows.py", "KeyError: 'row'\n", 1)]


class ReaderTest(CommandTest):
    def rows(self, query):
        return [tuple(row.values()) for row in self.sql(query)]

    def by_case(self, columns):
        return {case: rest for case, *rest in self.rows(f"SELECT case_id, {columns} FROM runs")}

    def field(self, event_type, name):
        """Return one field of the events of a type, by case."""
        return dict(self.rows(
            f"SELECT case_id, json_extract(payload_json, '$.{name}') FROM trace_event "
            f"JOIN runs USING (run_id) WHERE event_type = '{event_type}'"))

    def calls(self):
        return self.rows("SELECT tool, json_extract(input, '$.command'), output, exit_code "
                         "FROM tool_calls ORDER BY sequence")


class MiniSweAgent(ReaderTest):
    def test_the_batch_is_the_folder_above_the_cases_and_the_patch_is_kept(self):
        self.write("monday/a__b-1/a__b-1.traj.json", samples.mini_swe_agent_run(1, STEPS))
        self.write("tuesday/a__b-1/a__b-1.traj.json", samples.mini_swe_agent_run(2, STEPS))
        self.tracemine("ingest", "monday", "tuesday")
        self.assertEqual(self.rows("SELECT batch, suite, case_id, harness FROM runs ORDER BY 1"),
                         [(day, "swe-bench", "a__b-1", "mini-swe-agent")
                          for day in ("monday", "tuesday")])
        self.assertEqual(self.field("run_finished", "diff"), {"a__b-1": samples.PATCH})
        self.assertEqual(self.field("run_started", "task"), {"a__b-1": samples.TASK})

    def test_fenced_commands_are_calls_and_a_reply_with_two_is_none(self):
        turns = [("system", "Use one block."), ("user", "Fix it."),
                 ("assistant", "```bash\nls\n```\n```bash\npwd\n```"),
                 ("user", "EXACTLY ONE, please."),
                 ("assistant", "Look.\n```bash\ncat a\n```"),
                 ("user", "<returncode>1</returncode>\n<output>\ncat: a: gone\n</output>"),
                 ("assistant", "```bash\necho MINI_SWE_AGENT_FINAL_OUTPUT\n```"),
                 ("user", samples.PATCH)]
        self.tracemine("ingest", self.write(
            "old.json", [{"role": role, "content": text} for role, text in turns]))
        self.assertEqual(self.calls(), [("bash", "cat a", "cat: a: gone", 1),
                                        ("bash", "echo MINI_SWE_AGENT_FINAL_OUTPUT", None, None)])
        self.assertEqual(self.field("run_finished", "diff"), {"old": samples.PATCH})

    def test_a_bad_run_in_an_array_does_not_lose_the_others(self):
        first, last = (json.dumps(samples.mini_swe_agent_run(number, STEPS)) for number in (1, 2))
        path = self.write("runs.json", f'[{first},\n{{"messages": nothing}},\n{last}]')
        self.assertIn("runs.json:2:", self.tracemine("ingest", path, status=2).stderr)
        self.assertEqual(self.value("SELECT count(*) FROM runs"), 2)

    def test_messages_of_the_responses_api_are_read(self):
        run = samples.mini_swe_agent_run(1, [])
        run["messages"][2:2] = [
            {"object": "response", "id": "r1", "extra": {"actions": [{"command": "ls"}]},
             "usage": {"input_tokens": 70, "output_tokens": 9,
                       "input_tokens_details": {"cached_tokens": 30}},
             "output": [{"type": "reasoning",
                         "content": [{"type": "reasoning_text", "text": "Hm"}]},
                        {"type": "function_call", "id": "f", "call_id": "c", "name": "bash",
                         "arguments": '{"command": "ls"}'}]},
            {"type": "function_call_output", "call_id": "c", "output": "shortened",
             "extra": {"raw_output": "whole", "returncode": 2}}]
        self.tracemine("ingest", self.write("a.traj.json", run))
        self.assertEqual(self.calls(), [("bash", "ls", "whole", 2)])
        self.assertEqual(self.by_case("input_tokens, output_tokens"), {"a": [70, 9]})


class ExitStatuses(ReaderTest):
    def test_only_the_agents_own_limits_fail_a_run_that_has_no_verdict(self):
        cases = [(samples.mini_swe_agent_run, "Submitted", "unjudged"),
                 (samples.mini_swe_agent_run, "LimitsExceeded", "fail"),
                 (samples.mini_swe_agent_run, "ContextWindowExceededError", "fail"),
                 (samples.mini_swe_agent_run, "RateLimitError", "invalid"),
                 (samples.mini_swe_agent_run, "TimeoutExpired", "invalid"),
                 (samples.swe_agent_run, "submitted", "unjudged"),
                 (samples.swe_agent_run, "submitted (exit_cost)", "fail"),
                 (samples.swe_agent_run, "exit_context", "fail"),
                 (samples.swe_agent_run, "exit_api", "invalid")]
        for number, (make, status, _) in enumerate(cases):
            self.write(f"job/{status}.json", make(number, STEPS, status))
        self.tracemine("ingest", "job")
        self.assertEqual(self.by_case("outcome"),
                         {status: [outcome] for _, status, outcome in cases})


class SweAgent(ReaderTest):
    def test_an_old_trajectory_names_its_tools_and_leaves_out_the_demonstration(self):
        self.write("gpt4__lite__default__t-0.00__p-0.95/a.traj", {
            "environment": "swe_main",
            "trajectory": [{"action": "open a.py\n", "observation": "1:a", "response": ""},
                           {"action": "opener\n", "observation": "", "response": ""}],
            "history": [{"role": "user", "content": "An example.", "is_demo": True},
                        {"role": "user", "content": "The issue."}],
            "info": {"exit_status": "submitted", "model_stats": {"tokens_sent": 0}}})
        self.tracemine("ingest", ".")
        self.assertEqual([call[:2] for call in self.calls()],
                         [("open", "open a.py"), ("bash", "opener")])
        self.assertEqual(self.by_case("model, input_tokens"), {"a": ["gpt4", None]})
        self.assertEqual(self.field("run_started", "task"), {"a": "The issue."})


class SweBench(ReaderTest):
    def test_a_run_report_gives_one_verdict_for_each_case_that_was_submitted(self):
        self.tracemine("ingest", self.write("m.run.json", {
            "submitted_ids": list("abcd"), "completed_ids": list("ab"), "incomplete_ids": ["e"],
            "resolved_ids": ["a"], "unresolved_ids": ["b", "c"], "empty_patch_ids": ["c"],
            "error_ids": ["d"]}))
        self.assertEqual(self.by_case("outcome"),
                         {"a": ["pass"], "b": ["fail"], "c": ["fail"], "d": ["invalid"]})
        self.assertEqual(self.field("verification_failed", "output"), {"c": "The patch is empty"})

    def test_the_job_and_the_model_come_from_the_reports_name(self):
        cases = {"openai__gpt-4.1.night": ["night", "openai/gpt-4.1"],
                 "claude-3.7-sonnet.v1.2": ["v1.2", "claude-3.7-sonnet"],
                 "monday/report": ["monday", None],
                 "swe-bench_lite__dev__try-1.5": ["try-1.5", None]}
        for name in cases:
            sb_cli = {"pending_ids": []} if name.startswith("swe-bench") else {}
            self.write(f"all/{name}.json", {"resolved_ids": [name]} | sb_cli)
        self.tracemine("ingest", "all")
        self.assertEqual(self.by_case("batch, model"), cases)

    def test_the_evidence_is_the_test_part_of_the_log_or_else_the_failed_tests(self):
        logs = "logs/run_evaluation/night/m"
        for case in "ab":
            self.write(f"{logs}/{case}/report.json", {case: samples.swe_bench_case_report(False)})
        self.write(f"{logs}/a/test_output.txt",
                   samples.swe_bench_log("+ env\n", "E  assert 1 == 2\n"))
        self.tracemine("ingest", "logs")
        self.assertEqual(self.field("verification_failed", "output"),
                         {"a": "E  assert 1 == 2", "b": "FAILED test_last_row\n"})
        self.assertEqual(self.rows("SELECT DISTINCT batch, model FROM runs"), [("night", "m")])

    def test_a_trajectory_beside_its_report_is_read_and_judged(self):
        self.write("job/a/report.json", samples.swe_bench_case_report(True))
        self.write("job/a/test_output.txt", "1 passed\n")
        self.write("job/a/a.traj", samples.swe_agent_run(1, STEPS))
        self.tracemine("ingest", "job")
        self.assertEqual(self.rows("SELECT outcome, tool_calls FROM runs"), [("pass", 2)])

    def test_a_report_that_names_no_case_is_refused_on_standard_input(self):
        report = json.dumps(samples.swe_bench_case_report(True))
        self.assertIn("give it as a file",
                      self.tracemine("ingest", "-", stdin=report, status=2).stderr)

    def test_gold_patches_judge_no_agent(self):
        self.write("night/a.traj.json", samples.mini_swe_agent_run(1, STEPS))
        self.tracemine("ingest", "night", self.write("gold.night.json", {"resolved_ids": ["a"]}))
        self.assertEqual(self.rows("SELECT model, outcome FROM runs ORDER BY 1"),
                         [("gold", "pass"), ("model-1", "unjudged")])

    def test_the_leaderboards_failures_are_the_rest_of_the_submission(self):
        results = self.write("entry/results/results.json",
                             {"no_generation": ["x__b"], "no_logs": [], "resolved": ["x__a"]})
        self.assertIn("does not list the unresolved", self.tracemine("ingest", results).stderr)
        for case in ("x__a", "x__c"):
            self.write(f"entry/trajs/{case}.md", "notes")
        self.tracemine("ingest", results, "--replace")
        self.assertEqual(self.by_case("outcome, batch"), {
            "x__a": ["pass", "entry"], "x__b": ["fail", "entry"], "x__c": ["fail", "entry"]})


class Harbor(ReaderTest):
    def test_a_verdict_wins_over_an_exception_and_only_the_agents_time_out_is_a_failure(self):
        cases = [({"reward": 1}, "AgentTimeoutError", "pass"), ({"reward": 0.5}, "", "fail"),
                 ({"style": 1, "reward": 0}, "", "fail"), ({"accuracy": 1}, "", "pass"),
                 (None, "AgentTimeoutError", "fail"), (None, "AgentSetupTimeoutError", "invalid"),
                 (None, "VerifierTimeoutError", "invalid"), (None, "", "unjudged")]
        for number, (rewards, exception, _) in enumerate(cases):
            self.write(f"job/t{number}/result.json", samples.harbor_run(number, rewards, exception))
        self.tracemine("ingest", "job")
        self.assertEqual(self.by_case("outcome"),
                         {f"task-{number}": [case[2]] for number, case in enumerate(cases)})

    def test_the_scorer_can_be_chosen_and_one_that_is_not_there_is_refused(self):
        self.write("job/t/result.json", samples.harbor_run(1, {"style": 1, "reward": 0}))
        refused = self.tracemine("ingest", "job", "--scorer", "stile", status=2)
        self.assertIn("style, reward", refused.stderr)
        self.tracemine("ingest", "job", "--scorer", "style")
        self.assertEqual(self.by_case("outcome"), {"task-1": ["pass"]})
        self.assertEqual(self.field("run_finished", "scorer"), {"task-1": "style"})

    def test_jobs_of_one_agent_are_one_harness_and_a_batch_each(self):
        for job in ("one", "two"):
            self.write(f"{job}/config.json", {"job_name": f"job-{job}"})
            self.write(f"{job}/t/result.json", samples.harbor_run(1, {"reward": 1}, job=job))
        self.tracemine("ingest", "one", "two")
        self.assertEqual(sorted(self.rows("SELECT batch, harness, suite, case_version FROM runs")),
                         [(batch, "agent-1", "rows-bench", "c0ffee")
                          for batch in ("job-one", "job-two")])

    def test_the_evidence_is_the_verifiers_output_or_else_its_failed_tests(self):
        tests = [{"name": "ok", "status": "passed"},
                 {"name": "b", "status": "failed", "message": "no"}]
        for number in (1, 2):
            self.write(f"job/t{number}/result.json", samples.harbor_run(number, {"reward": 0}))
            self.write(f"job/t{number}/verifier/ctrf.json", {"results": {"tests": tests}})
        self.write("job/t1/verifier/test-stdout.txt", "1 failed\n")
        self.tracemine("ingest", "job")
        self.assertEqual(self.field("verification_failed", "output"),
                         {"task-1": "1 failed", "task-2": "FAILED b - no\n"})

    def test_an_environment_value_in_an_exception_is_not_stored(self):
        trial = samples.harbor_run(1, None, "NonZeroAgentExitCodeError")
        trial["config"]["agent"]["env"] = {"PLACE": "the-back-office"}
        trial["exception_info"]["exception_message"] = "Command failed: agent --at the-back-office"
        self.write("job/t/result.json", trial)
        self.tracemine("ingest", "job")
        stored = self.value("SELECT group_concat(payload_json) FROM trace_event")
        self.assertIn("Command failed", stored)
        self.assertNotIn("back-office", stored)

    def test_a_trial_under_way_is_left_for_the_next_time(self):
        self.write("job/t/config.json", {"task": {}, "trial_name": "t", "trials_dir": "job"})
        self.write("job/t/agent/trajectory.json", samples.atif_run(1, STEPS))
        self.write("job/u/result.json", samples.harbor_run(2, {"reward": 1}))
        self.assertIn("no result.json yet", self.tracemine("ingest", "job").stderr)
        self.write("job/t/result.json", samples.harbor_run(1, {"reward": 1}))
        self.tracemine("ingest", "job")
        self.assertEqual(self.by_case("tool_calls"), {"task-1": [2], "task-2": [None]})

    def test_the_steps_of_a_multi_step_trial_come_in_order_and_a_resumed_session_once(self):
        trial = samples.harbor_run(1, {"reward": 0.5}) | {"step_results": [
            {"step_name": name, "agent_result": {"n_input_tokens": 10},
             "verifier_result": {"rewards": {"reward": reward}}}
            for name, reward in (("write", 1), ("check", 0))]}
        self.write("job/t/result.json", trial)
        for name, count in (("write", 1), ("check", 2)):
            self.write(f"job/t/steps/{name}/agent/trajectory.json",
                       samples.atif_run(1, STEPS[:count]))
            self.write(f"job/t/steps/{name}/verifier/test-stdout.txt", f"tests of {name}")
        self.tracemine("ingest", "job")
        self.assertEqual([call[1] for call in self.calls()], ["ls", "python rows.py"])
        self.assertEqual(self.by_case("input_tokens, score"), {"task-1": [20, 0.5]})
        self.assertEqual(self.field("verification_failed", "check"), {"task-1": "check"})


class Atif(ReaderTest):
    def write_family(self, folder):
        main, helper, sequel = (samples.atif_run(1, [Step("first")]),
                                samples.atif_run(2, [Step("aside")], "helper"),
                                samples.atif_run(3, [Step("last")]))
        for part in (helper, sequel):
            part["steps"][:1] = [step | {"is_copied_context": True}
                                 for step in json.loads(json.dumps(main["steps"]))]
        main["steps"][1]["observation"]["results"][0]["subagent_trajectory_ref"] = [
            {"trajectory_path": "helper.json"}]
        main["continued_trajectory_ref"] = "trajectory.cont-1.json"
        sequel["continued_trajectory_ref"] = "trajectory.json"
        for name, part in (("trajectory", main), ("helper", helper), ("trajectory.cont-1", sequel)):
            self.write(f"{folder}/{name}.json", part)
        return main

    def check_family_is_one_run(self):
        self.assertEqual(self.rows("SELECT tool_calls, input_tokens FROM runs"), [(3, 3000)])
        self.assertEqual(self.rows(
            "SELECT json_extract(payload_json, '$.input.command'),"
            " json_extract(payload_json, '$.agent')"
            " FROM trace_event WHERE event_type = 'tool_requested' ORDER BY sequence"),
            [("first", None), ("aside", "helper"), ("last", None)])

    def test_files_that_refer_to_each_other_are_one_run(self):
        self.write_family("run")
        self.tracemine("ingest", "run")
        self.check_family_is_one_run()

    def test_every_trajectory_in_a_trial_belongs_to_it_once(self):
        self.write("job/t/artifacts/copy.json", self.write_family("job/t/agent"))
        self.write("job/t/result.json", samples.harbor_run(1, {"reward": 1}))
        self.tracemine("ingest", "job/t/agent/helper.json")
        self.tracemine("ingest", "job")
        self.check_family_is_one_run()

    def test_a_reference_does_not_lead_out_of_its_folder(self):
        self.write("other.json", samples.atif_run(2, STEPS))
        self.write("run/trajectory.json",
                   samples.atif_run(1, STEPS[:1]) | {"continued_trajectory_ref": "../other.json"})
        self.tracemine("ingest", "run")
        self.assertEqual(self.value("SELECT tool_calls FROM runs"), 1)

    def test_a_result_without_a_call_is_no_call_and_python_parts_become_text(self):
        output = "it's \"so\"\n\x1b[0m\u200b\\n"
        run = samples.atif_run(1, [Step("a", str([{"type": "input_text", "text": output}])),
                                   Step("b")])
        del run["steps"][1]["observation"]["results"][0]["source_call_id"]
        run["steps"][2] |= {"tool_calls": None,
                            "observation": {"results": [{"content": "Not JSON"}]}}
        self.tracemine("ingest", self.write("a.json", run))
        self.assertEqual(self.calls(), [("bash", "a", output, None)])


class TauBench(ReaderTest):
    def test_a_failure_opens_with_what_the_judge_rejected(self):
        cancel, other = Action("cancel", {"id": 1}), Action("cancel", {"id": 2})
        cases = [([Action("get_user", {})], [cancel], "Missing call of cancel"),
                 ([cancel._replace(output="Error: no")], [cancel], "Missing call of cancel"),
                 ([other], [cancel], "Wrong arguments in the call of cancel"),
                 ([other, cancel], [Action("get_user", {}), cancel], "Unwanted call of cancel")]
        self.write("all/one.json", [samples.tau_bench_run(number, made, expected, 0)
                                    for number, (made, expected, _) in enumerate(cases)])
        self.write("all/two.json", samples.tau2_bench_results([
            samples.tau2_bench_run(10 + number, made, expected, 0)
            for number, (made, expected, _) in enumerate(cases)]))
        self.tracemine("ingest", "all")
        self.assertEqual(
            {int(case): text.splitlines()[0]
             for case, text in self.field("verification_failed", "output").items()},
            {first + number: case[2] for first in (0, 10) for number, case in enumerate(cases)})

    def test_the_benchmarks_own_file_name_gives_the_agent_and_its_written_calls_count(self):
        run = samples.tau_bench_run(0, [], [], 0)
        run["info"]["reward_info"]["info"] = {"r_outputs": 0, "outputs": {"327": False, "4": True}}
        run["traj"] += [
            {"role": "assistant",
             "content": 'Thought:\nLook.\nAction:\n{"name": "get_user", "arguments": {}}'},
            {"role": "user", "content": "API output: Error: who?"},
            {"role": "assistant", "content": 'Action:\n{"name": "respond", "arguments": {}}'}]
        self.tracemine("ingest", self.write(
            "react-gpt-4.1-0.0_range_0--1_user-gpt-4o-llm_0101120000.json", [run]))
        self.assertEqual(self.by_case("suite, harness, model, tool_calls, tool_errors"),
                         {"0": ["tau-bench/airline", "react", "gpt-4.1", 1, 1]})
        self.assertEqual(self.field("verification_failed", "output"),
                         {"0": "Missing information in the replies to the user\n  wanted: 327\n"})

    def test_the_simulated_users_calls_are_not_the_agents(self):
        run = samples.tau2_bench_run(1, [Action("get_line", {}), Action("toggle_data", {})], [], 1)
        run["messages"][3]["role"] = "user"
        self.tracemine("ingest", self.write("a.json", samples.tau2_bench_results([run])))
        self.assertEqual(self.by_case("tool_calls, input_tokens"), {"1": [1, 1000]})

    def test_simulations_are_read_however_they_are_kept(self):
        runs = [samples.tau2_bench_run(number, [], [], 1) for number in range(5)]
        runs[1] |= {"termination_reason": "infrastructure_error", "reward_info": None}
        self.write("all/wrapped.json", {"domain": "retail", "model": "m", "simulations": runs[:1]})
        self.write("all/telecom.json", runs[1:2])
        self.write("all/lines.jsonl", json_lines(runs[2:4]))
        self.write("all/job/simulations/4.json", runs[4])
        self.write("all/job/results.json", samples.tau2_bench_results([]))
        self.tracemine("ingest", "all")
        self.assertEqual(self.by_case("batch, suite, model, outcome"), {
            "0": ["wrapped", "tau2-bench/retail", "m", "pass"],
            "1": ["telecom", "tau2-bench/telecom", None, "invalid"],
            "2": ["lines", "tau2-bench", None, "pass"], "3": ["lines", "tau2-bench", None, "pass"],
            "4": ["job", "tau2-bench/airline", "model-1", "pass"]})


def tick(user=None, agent=None, **more):
    """`user` and `agent` are each a side's words and their utterance's id, or None for silence."""
    def chunk(speech):
        words, utterance = speech or (None, None)
        return {"content": words, "contains_speech": bool(speech), "usage": None,
                "utterance_ids": [utterance] if utterance else None}
    return {"timestamp": samples.stamp(1, 1), "user_chunk": chunk(user),
            "agent_chunk": chunk(agent), "agent_tool_calls": [], "agent_tool_results": [],
            "user_tool_calls": [], "user_tool_results": []} | more


def tick_call(side, tool, output):
    return {f"{side}_tool_calls": [{"id": tool, "name": tool, "arguments": {"id": 7}}],
            f"{side}_tool_results": [{"id": tool, "role": "tool", "content": output,
                                      "error": output.startswith("Error")}]}


class Tau2Voice(ReaderTest):
    def read(self, ticks, expected=()):
        run = samples.tau2_bench_run(1, [], expected, 0) | {"messages": None, "ticks": ticks}
        self.tracemine("ingest", self.write("a.json", samples.tau2_bench_results([run])))

    def messages(self):
        return self.rows(
            "SELECT json_extract(payload_json, '$.role'), json_extract(payload_json, '$.text') "
            "FROM trace_event WHERE event_type = 'message' ORDER BY sequence")

    def test_an_utterance_is_one_message_whatever_happens_meanwhile(self):
        self.read([tick(agent=("Hi", None)), tick(agent=("!", None)), tick(),
                   tick(("Can", "u1")), tick(("", "u1")), tick(("cel it.", "u1")),
                   tick(agent=("One mo", "a1")), tick(),
                   tick(("mm-hmm", "u2"), ("me", "a1"), **tick_call("agent", "get_user", "Mia")),
                   tick(agent=("nt. ", "a1")), tick(agent=("Done.", "a2")), tick(),
                   tick(agent=("Bye.", None))])
        self.assertEqual(self.messages(), [
            ("assistant", "Hi!"), ("user", "Cancel it."), ("assistant", "One moment."),
            ("user", "mm-hmm"), ("assistant", "Done."), ("assistant", "Bye.")])

    def test_a_simulation_alone_is_read_also_if_its_ticks_come_first(self):
        ticks = [tick()] * 100 + [tick(("Hello.", "u1"))]
        run = {"ticks": ticks} | samples.tau2_bench_run(1, [], [], 1) | {"messages": None}
        self.tracemine("ingest", self.write("a.json", run))
        self.assertEqual(self.messages(), [("user", "Hello.")])

    def test_the_agents_calls_and_tokens_count_and_explain_the_verdict(self):
        usage = {"usage": samples.USAGE}
        self.read([tick(**tick_call("user", "toggle_data", "On"),
                        **tick_call("agent", "cancel", "Error: no such booking")),
                   tick(**tick_call("agent", "refund", "{}")),
                   tick(agent_chunk=usage, user_chunk=usage)],
                  [Action(tool, {"id": 7}) for tool in ("toggle_data", "refund", "cancel")])
        self.assertEqual(self.rows("SELECT tool, failed FROM tool_calls ORDER BY sequence"),
                         [("cancel", 1), ("refund", 0)])
        self.assertEqual(self.by_case("input_tokens"), {"1": [1000]})
        self.assertEqual(self.field("verification_failed", "output"),
                         {"1": 'Missing call of cancel\n  wanted: {"id":7}\n'})


class OpenHands(ReaderTest):
    def test_verdicts_that_are_merged_in_later_judge_the_same_runs(self):
        limit = "RuntimeError: Agent reached maximum iteration in headless mode."
        cases = [(None, "unjudged", {"resolved": True}, "pass"),
                 (limit, "fail", {"resolved": True}, "pass"),
                 ("APIError: overloaded", "invalid", {"resolved": False}, "fail"),
                 (None, "unjudged", {"resolved": False, "error_eval": True}, "invalid")]
        runs = [samples.openhands_output_run(number, STEPS) | {"error": case[0]}
                for number, case in enumerate(cases)]
        merged = [run | {"report": case[2]} for run, case in zip(runs, cases)]
        for lines, column in ((runs, 1), (merged, 3)):
            self.tracemine("ingest", self.write("job/output.jsonl", json_lines(lines)))
            self.assertEqual(self.rows("SELECT batch, suite, outcome FROM runs ORDER BY case_id"),
                             [("job", "swe-bench", case[column]) for case in cases])

    def test_a_jobs_rounds_and_its_file_of_verdicts_make_one_judged_run(self):
        case = {"instance_id": "a"}
        for number in (1, 2):
            run = samples.openhands_output_run(number, STEPS[:number]) | case
            self.write(f"job/output.critic_attempt_{number}.jsonl", json_lines([run]))
        self.write("job/output.jsonl", json_lines([run]))
        self.write("job/output.swebench_eval.jsonl", json_lines([case | {"test_result": {
            "git_patch": samples.PATCH, "report": {"empty_generation": False, "resolved": True}}}]))
        self.tracemine("ingest", "job")
        self.assertEqual(self.rows("SELECT outcome, tool_calls, cost_usd FROM runs"),
                         [("pass", 2, 0.5)])

    def test_one_response_with_two_calls_is_counted_once_in_a_sessions_folder(self):
        events = samples.openhands_events_run(1, STEPS)
        events[3]["tool_call_metadata"]["model_response"]["id"] = "r0"
        events.append({"id": 5, "cause": 0, "observation": "recall", "content": "Added context"})
        for event in events:
            self.write(f"session/events/{event['id']}.json", event)
        self.tracemine("ingest", "session")
        self.assertEqual(self.rows("SELECT tool_calls, input_tokens, cost_usd FROM runs"),
                         [(2, 1000, 0.25)])

    def test_a_missing_event_file_does_not_lose_the_later_ones(self):
        for event in samples.openhands_events_run(1, STEPS * 3):
            if event["id"] != 2:
                self.write(f"session/events/{event['id']}.json", event)
        self.tracemine("ingest", "session")
        self.assertEqual([code for *_, code in self.calls()], [None, 1, 0, 1, 0, 1])

    def test_the_sdks_rejections_and_errors_are_read(self):
        state, events = samples.openhands_sdk_run(1, STEPS)
        events[2] = {"kind": "UserRejectObservation", "tool_call_id": "c0",
                     "rejection_reason": "No"}
        events.append({"kind": "ConversationErrorEvent", "code": "MaxIterationsReached",
                       "detail": "9"})
        samples.save_conversation(self.folder / "talk", state | {"execution_status": "error"},
                                  events)
        self.tracemine("ingest", "talk")
        self.assertEqual(self.field("policy_denied", "reason"), {None: "No"})
        self.assertEqual(self.rows("SELECT outcome, tool_calls FROM runs"), [("fail", 2)])

    def test_the_sdks_sub_agents_are_part_of_the_run_at_the_time_when_they_worked(self):
        def save(folder, seconds, commands, more=()):
            state, events = samples.openhands_sdk_run(1, [Step(name, "") for name in commands])
            samples.save_conversation(self.folder / folder, state, [
                event | {"timestamp": samples.stamp(1, second)}
                for event, second in zip([*events, *more], seconds)])

        save("talk", [0, 1, 20, 21, 30], ["delegate", "resume"])
        self.tracemine("ingest", "talk")
        limit = {"kind": "ConversationErrorEvent", "code": "MaxIterationsReached", "detail": "9"}
        save("talk/subagents/bb", [2, 4, 8, 22, 23], ["b1", "b2"])
        save("talk/subagents/aa", [3, 5, 6, 7], ["a1"], [limit])
        save("talk/subagents/aa/subagents/cc", [5, 5, 5], ["c1"])
        self.write("talk/subagents/task_index.json", [])
        self.tracemine("ingest", "talk")
        self.assertEqual(self.rows(
            "SELECT json_extract(payload_json, '$.input.command'), json_extract(payload_json, "
            "'$.agent') FROM trace_event WHERE event_type = 'tool_requested' ORDER BY sequence"),
            [("delegate", None), ("b1", "bb"), ("a1", "aa"), ("c1", "cc"), ("resume", None),
             ("b2", "bb")])
        self.assertEqual(self.rows("SELECT outcome, tool_calls, cost_usd FROM runs"),
                         [("unjudged", 6, 0.25)])
