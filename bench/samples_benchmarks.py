"""Made-up runs in the formats of benchmark jobs, for timing the readers and for their tests.

Each `*_run` function returns one run as the tool would save it. FORMATS has, for each format, a
function that writes about so many megabytes of it into a folder.
"""

import functools
import itertools
import json
import random
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, NamedTuple

Json = dict[str, Any]

START_S = 1_798_761_600
PROMPT_TOKENS, CACHED_TOKENS, COMPLETION_TOKENS = 1000, 600, 50
USAGE = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": COMPLETION_TOKENS,
         "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS}}
SYSTEM_PROMPT = "You work in a shell. Run one command at a time and read what it prints.\n" * 40
TASK = "The parser drops the last row."
PATCH = "diff --git a/rows.py b/rows.py\n-rows[:-1]\n+rows\n"
WORDS = "row value parse index buffer total name field record limit count reader offset".split()


class Step(NamedTuple):
    command: str
    output: str = ""
    exit_code: int = 0


def listing(rng: random.Random, lines: int) -> str:
    return "".join("    {}_{} = {}({}, \"{}\")\n".format(*rng.choices(WORDS, k=5))
                   for _ in range(lines))


@functools.cache
def listings() -> list[str]:
    rng = random.Random(0)
    return [listing(rng, rng.randint(2, 90)) for _ in range(500)]


def made_up_steps(number: int, count: int = 30) -> list[Step]:
    """One step in ten fails, and no two outputs are the same."""
    rng = random.Random(number)
    return [Step(f"python check_{step}.py", f"KeyError: '{rng.choice(WORDS)}'\n", 1)
            if rng.random() < 0.1 else
            Step(f"cat src/part_{step}.py", f"# {number}.{step}\n{rng.choice(listings())}")
            for step in range(count)]


def seconds(number: int, step: int) -> int:
    return START_S + 600 * number + step


def stamp(number: int, step: int) -> str:
    return datetime.fromtimestamp(seconds(number, step), timezone.utc).strftime("%Y-%m-%dT%H:%M:%S")


def case_name(number: int) -> str:
    return f"acme__rows-{number}"


def chat_call(call_id: str, tool: str, arguments: Json) -> Json:
    return {"role": "assistant", "content": "Next I run this.", "tool_calls": [
        {"id": call_id, "type": "function",
         "function": {"name": tool, "arguments": json.dumps(arguments)}}]}


def chat_response(response_id: str, message: Json) -> Json:
    return {"id": response_id, "model": "model-1", "choices": [{"message": message}],
            "usage": USAGE}


def mini_swe_agent_run(number: int, steps: Sequence[Step], status: str = "Submitted") -> Json:
    messages: list[Json] = [
        {"role": "system", "content": SYSTEM_PROMPT},
        {"role": "user", "content": f"<pr_description>\n{TASK}\n</pr_description>\nFix it."}]
    for index, step in enumerate(steps):
        reply = chat_call(f"c{index}", "bash", {"command": step.command})
        messages.append(reply | {"extra": {
            "actions": [{"command": step.command, "tool_call_id": f"c{index}"}],
            "response": chat_response(f"r{number}-{index}", reply),
            "timestamp": seconds(number, index)}})
        messages.append({
            "role": "tool", "tool_call_id": f"c{index}",
            "content": f"<returncode>{step.exit_code}</returncode>\n<output>{step.output}</output>",
            "extra": {"raw_output": step.output, "returncode": step.exit_code, "exception_info": "",
                      "timestamp": seconds(number, index) + 0.5}})
    ending = {"exit_status": status, "submission": PATCH if status == "Submitted" else ""}
    if status:
        messages.append({"role": "exit", "content": "", "extra": ending})
    config = {"agent": {"step_limit": 250, "cost_limit": 3.0}, "model": {"model_name": "model-1"}}
    return {"info": {"model_stats": {"instance_cost": 0.25, "api_calls": len(steps)},
                     "config": config, "mini_version": "2.2.0"} | ending,
            "messages": messages, "trajectory_format": "mini-swe-agent-1.1"}


def swe_agent_run(number: int, steps: Sequence[Step], status: str = "submitted") -> Json:
    history: list[Json] = [{"role": "system", "content": SYSTEM_PROMPT, "agent": "main"},
                           {"role": "user", "content": TASK, "agent": "main"}]
    trajectory = []
    for index, step in enumerate(steps):
        trajectory.append({"action": step.command, "observation": step.output, "response": "Next.",
                           "thought": "Next.", "execution_time": 0.25 + number / 1e6,
                           "messages": list(history)})
        history.append(chat_call(f"c{index}", "bash", {"command": step.command})
                       | {"action": step.command, "agent": "main"})
        history.append({"role": "tool", "content": step.output, "agent": "main"})
    info: Json = {"swe_agent_version": "1.1.0", "model_stats": {
        "instance_cost": 0.25, "tokens_sent": PROMPT_TOKENS * len(steps),
        "tokens_received": COMPLETION_TOKENS * len(steps)}}
    if status:
        info |= {"exit_status": status, "submission": PATCH}
    return {"trajectory": trajectory, "history": history, "info": info, "replay_config": json.dumps(
        {"agent": {"model": {"name": "model-1", "per_instance_cost_limit": 3.0}}})}


def atif_run(number: int, steps: Sequence[Step], agent: str = "agent-1") -> Json:
    opening = {"step_id": 1, "timestamp": stamp(number, 0), "source": "user", "message": TASK}
    return {"schema_version": "ATIF-v1.7", "session_id": f"session-{number}",
            "agent": {"name": agent, "version": "1.0", "model_name": "model-1"},
            "steps": [opening] + [{
                "step_id": index + 2, "timestamp": stamp(number, index + 1), "source": "agent",
                "message": "Next I run this.", "reasoning_content": "A private thought.",
                "tool_calls": [{"tool_call_id": f"c{index}", "function_name": "bash",
                                "arguments": {"command": step.command}}],
                "observation": {"results": [{"source_call_id": f"c{index}",
                                             "content": step.output}]},
                "metrics": {"prompt_tokens": PROMPT_TOKENS, "cached_tokens": CACHED_TOKENS,
                            "completion_tokens": COMPLETION_TOKENS}}
                for index, step in enumerate(steps)]}


def harbor_run(number: int, rewards: Json | None, exception: str = "", job: str = "job-1") -> Json:
    """Return a trial's result.json."""
    return {"id": f"{job}-trial-{number}", "task_name": f"task-{number}",
            "trial_name": f"task-{number}__a1", "source": "rows-bench", "task_checksum": "c0ffee",
            "config": {"job_id": job, "timeout_multiplier": 1.0, "agent": {"env": {}}},
            "agent_info": {"name": "agent-1", "version": "1.0", "model_info": {"name": "model-1"}},
            "agent_result": None, "verifier_result": rewards and {"rewards": rewards},
            "exception_info": ({"exception_type": exception, "exception_message": "It went wrong"}
                               if exception else None),
            "started_at": stamp(number, 0) + "Z", "finished_at": stamp(number, 90) + "Z"}


def swe_bench_case_report(resolved: bool) -> Json:
    tests = {"success": ["test_last_row"] * resolved, "failure": ["test_last_row"] * (not resolved)}
    return {"patch_is_None": False, "patch_exists": True, "patch_successfully_applied": True,
            "resolved": resolved, "tests_status": {"FAIL_TO_PASS": tests}}


def swe_bench_log(set_up: str, tests: str) -> str:
    return f"{set_up}+ : '>>>>> Start Test Output'\n{tests}+ : '>>>>> End Test Output'\n+ cd\n"


class Action(NamedTuple):
    tool: str
    arguments: Json
    output: str = "{}"


def made_up_actions(number: int) -> list[Action]:
    rng = random.Random(number)
    return [Action("get_booking" if step % 4 else "update_booking", {"id": f"B{number}-{step}"},
                   json.dumps({f"{word}_{part}": rng.randrange(10**6)
                               for word in WORDS for part in range(3)}))
            for step in range(10)]


def tau_bench_run(number: int, made: Sequence[Action], expected: Sequence[Action],
                  reward: float) -> Json:
    messages: list[Json] = [{"role": "system",
                             "content": "# Airline Agent Policy\n" + SYSTEM_PROMPT},
                            {"role": "user", "content": "I want to change my booking."}]
    for action in made:
        messages += [chat_call("call", action.tool, action.arguments),
                     {"role": "tool", "tool_call_id": "call", "name": action.tool,
                      "content": action.output}]
    wanted = [{"name": action.tool, "kwargs": action.arguments} for action in expected]
    return {"task_id": number, "reward": reward,
            "info": {"task": {"actions": wanted, "instruction": "Change the booking."},
                     "reward_info": {"reward": reward, "info": {"r_actions": reward}}},
            "traj": messages, "trial": 0}


def tau2_bench_run(number: int, made: Sequence[Action], expected: Sequence[Action],
                   reward: float) -> Json:
    messages: list[Json] = [{"role": "user", "content": "I want to change my booking.",
                             "usage": USAGE}]
    for index, action in enumerate(made):
        call = {"id": f"c{index}", "name": action.tool, "arguments": action.arguments}
        messages += [{"role": "assistant", "tool_calls": [call], "usage": USAGE,
                      "timestamp": stamp(number, index),
                      "raw_data": chat_call(f"c{index}", action.tool, action.arguments)},
                     {"id": f"c{index}", "role": "tool", "content": action.output,
                      "error": action.output.startswith("Error")}]
    checks = [{"action": {"name": action.tool, "arguments": action.arguments},
               "action_match": action in made} for action in expected]
    return {"id": f"simulation-{number}", "task_id": str(number), "start_time": stamp(number, 0),
            "end_time": stamp(number, 90), "termination_reason": "user_stop", "agent_cost": 0.25,
            "reward_info": {"reward": reward, "db_check": {"db_match": reward == 1},
                            "action_checks": checks, "reward_basis": ["DB", "COMMUNICATE"]},
            "messages": messages, "trial": 0}


def tau2_bench_results(simulations: Sequence[Json]) -> Json:
    return {"info": {"max_steps": 200,
                     "user_info": {"implementation": "user_simulator", "llm": "user-1"},
                     "agent_info": {"implementation": "llm_agent", "llm": "model-1"},
                     "environment_info": {"domain_name": "airline"}},
            "tasks": [], "simulations": simulations}


def openhands_events_run(number: int, steps: Sequence[Step]) -> list[Json]:
    events: list[Json] = [{"id": 0, "timestamp": stamp(number, 0), "source": "user",
                           "message": TASK,
                           "action": "message", "args": {"content": TASK}}]
    for index, step in enumerate(steps):
        reply = chat_call(f"c{index}", "execute_bash", {"command": step.command})
        shared = {"timestamp": stamp(number, index + 1), "source": "agent", "tool_call_metadata": {
            "function_name": "execute_bash", "tool_call_id": f"c{index}",
            "model_response": chat_response(f"r{index}", reply)}}
        events += [{"id": 2 * index + 1, "action": "run", "args": {"command": step.command},
                    "llm_metrics": {"accumulated_cost": 0.125 * (index + 1)}} | shared,
                   {"id": 2 * index + 2, "cause": 2 * index + 1, "observation": "run",
                    "content": step.output,
                    "extras": {"metadata": {"exit_code": step.exit_code}}} | shared]
    return events


def openhands_output_run(number: int, steps: Sequence[Step]) -> Json:
    return {"instance_id": case_name(number), "test_result": {"git_patch": PATCH},
            "instruction": TASK,
            "metadata": {"agent_class": "CodeActAgent", "llm_config": {"model": "model-1"},
                         "max_iterations": 100, "dataset": "SWE-bench_Lite"},
            "history": openhands_events_run(number, steps), "error": None,
            "metrics": {"accumulated_cost": 0.25, "token_usages": [USAGE] * len(steps)}}


def openhands_sdk_run(number: int, steps: Sequence[Step]) -> tuple[Json, list[Json]]:
    """Return base_state.json and the events."""
    events: list[Json] = [{"kind": "MessageEvent", "source": "user",
                           "llm_message": {"content": [{"type": "text", "text": TASK}]}}]
    for index, step in enumerate(steps):
        call = {"tool_name": "terminal", "tool_call_id": f"c{index}"}
        events += [{"kind": "ActionEvent", "source": "agent", "action": {"command": step.command},
                    "reasoning_content": "A private thought."} | call,
                   {"kind": "ObservationEvent", "source": "environment", "observation": {
                       "content": [{"type": "text", "text": step.output}],
                       "exit_code": step.exit_code}} | call]
    metrics = {"accumulated_cost": 0.25, "token_usages": [USAGE] * len(steps)}
    return ({"id": f"conversation-{number}", "agent": {"llm": {"model": "model-1"}},
             "execution_status": "finished", "stats": {"usage_to_metrics": {"agent": metrics}}},
            [event | {"timestamp": stamp(number, index)} for index, event in enumerate(events)])


def save(path: Path, content: Any) -> int:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))


def save_conversation(folder: Path, state: Json, events: Sequence[Json]) -> int:
    return save(folder / "base_state.json", state) + sum(
        save(folder / "events" / f"event-{index:05}-e{index}.json", event)
        for index, event in enumerate(events))


def save_trial(folder: Path, number: int) -> int:
    trial = folder / f"task-{number}__a1"
    return (save(trial / "result.json", harbor_run(number, {"reward": number % 2}))
            + save(trial / "agent" / "trajectory.json", atif_run(number, made_up_steps(number, 60)))
            + save(trial / "verifier" / "test-stdout.txt", made_up_test_output(number)))


def made_up_test_output(number: int) -> str:
    passed = "".join(f"PASSED tests/test_rows.py::test_{number}_{test}\n" for test in range(100))
    return passed + ("100 passed\n" if number % 2 else "E   assert 41 == 42\n1 failed\n")


def save_case_report(folder: Path, number: int) -> int:
    case = folder / "run-1" / "model-1" / case_name(number)
    log = swe_bench_log("".join(listings()[:12]), made_up_test_output(number))
    return (save(case / "report.json", {case.name: swe_bench_case_report(number % 2 == 1)})
            + save(case / "test_output.txt", log))


def in_many_files(save_run: Callable[[Path, int], int]) -> Callable[[Path, int], None]:
    def write(folder: Path, megabytes: int) -> None:
        numbers, written = itertools.count(), 0
        while written < megabytes * 10**6:
            written += save_run(folder, next(numbers))
    return write


def runs_up_to(megabytes: int, make_run: Callable[[int], Json]) -> Iterator[Json]:
    numbers, written = itertools.count(), 0
    while written < megabytes * 10**6:
        run = make_run(next(numbers))
        written += len(json.dumps(run))
        yield run


def conversations(megabytes: int, make_run: Callable[..., Json]) -> list[Json]:
    def judged(number: int) -> Json:
        made = made_up_actions(number)
        return make_run(number, made, made[:10 if number % 2 else 7], number % 2)
    return list(runs_up_to(megabytes, judged))


def write_tau_bench(folder: Path, megabytes: int) -> None:
    save(folder / "model-1-airline.json", json.dumps(conversations(megabytes, tau_bench_run)))


def write_tau2_bench(folder: Path, megabytes: int) -> None:
    results = tau2_bench_results(conversations(megabytes, tau2_bench_run))
    save(folder / "airline.json", json.dumps(results))


def write_openhands_output(folder: Path, megabytes: int) -> None:
    runs = runs_up_to(megabytes, lambda number: openhands_output_run(number, made_up_steps(number)))
    save(folder / "output.jsonl", "".join(json.dumps(run) + "\n" for run in runs))


FORMATS: dict[str, Callable[[Path, int], None]] = {
    "harbor": in_many_files(save_trial),
    "atif": in_many_files(lambda folder, number: save(
        folder / f"run-{number}.json", atif_run(number, made_up_steps(number, 60)))),
    "swe-agent": in_many_files(lambda folder, number: save(
        folder / f"{case_name(number)}.traj", swe_agent_run(number, made_up_steps(number)))),
    "mini-swe-agent": in_many_files(lambda folder, number: save(
        folder / case_name(number) / f"{case_name(number)}.traj.json",
        mini_swe_agent_run(number, made_up_steps(number, 60)))),
    "swe-bench": in_many_files(save_case_report),
    "tau-bench": write_tau_bench,
    "tau2-bench": write_tau2_bench,
    "openhands-output": write_openhands_output,
    "openhands-events": in_many_files(lambda folder, number: save(
        folder / f"run-{number}.json", openhands_events_run(number, made_up_steps(number)))),
    "openhands-sdk": in_many_files(lambda folder, number: save_conversation(
        folder / f"conversation-{number}", *openhands_sdk_run(number, made_up_steps(number)))),
}
