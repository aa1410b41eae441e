"""Made-up runs as agent CLIs, Inspect, promptfoo and OpenTelemetry save them.

Each builder takes a run's number and its steps. A model call is made for each step and one for the
last answer. FORMATS has, for each format, a function that writes about so many megabytes of it
into a folder.
"""

import itertools
import json
import zipfile
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from samples_benchmarks import (CACHED_TOKENS, COMPLETION_TOKENS, PROMPT_TOKENS, SYSTEM_PROMPT,
                                TASK, Json, Step, made_up_steps, seconds)

THOUGHT = "Let me think this over in private."
ANSWER = "I have fixed the parser."
MODEL = "model-a"


def iso(number: int, step: float) -> str:
    moment = datetime.fromtimestamp(seconds(number, 0) + step, timezone.utc)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def session_id(number: int, step: int = 0) -> str:
    """A UUID of version 7, made at that step of that run."""
    time = f"{seconds(number, step) * 1000:012x}"
    return f"{time[:8]}-{time[8:]}-7000-8000-{number:012x}"


def claude_lines(number: int, steps: Sequence[Step], name: str = "") -> Iterator[Json]:
    """The lines that stream and log share: one for each block, each with the answer's usage."""
    usage = {"input_tokens": PROMPT_TOKENS - CACHED_TOKENS - 10, "output_tokens": COMPLETION_TOKENS,
             "cache_read_input_tokens": CACHED_TOKENS, "cache_creation_input_tokens": 10}
    for index, step in enumerate([*steps, None]):
        key = f"{name}{number}_{index}"
        act: Json = {"type": "text", "text": ANSWER}
        if step:
            act = {"type": "tool_use", "id": f"toolu_{key}", "name": "Bash",
                   "input": {"command": step.command}}
        for block in ({"type": "thinking", "thinking": THOUGHT}, act):
            yield {"type": "assistant", "uuid": f"{key}_{block['type']}",
                   "timestamp": iso(number, 2 * index + 1),
                   "message": {"id": f"msg_{key}", "role": "assistant", "model": MODEL,
                               "content": [block], "usage": usage}}
        if step:
            status = f"Exit code {step.exit_code}\n" if step.exit_code else ""
            result = {"type": "tool_result", "tool_use_id": f"toolu_{key}",
                      "content": status + step.output, "is_error": bool(status)}
            yield {"type": "user", "uuid": f"{key}_result", "timestamp": iso(number, 2 * index + 2),
                   "message": {"role": "user", "content": [result]}}


def claude_result(calls: int, **more: Any) -> Json:
    fresh, cached = calls * (PROMPT_TOKENS - CACHED_TOKENS), calls * CACHED_TOKENS
    output = calls * COMPLETION_TOKENS
    return {"type": "result", "subtype": "success", "is_error": False, "num_turns": calls,
            "result": ANSWER, "total_cost_usd": calls / 100,
            "usage": {"input_tokens": fresh, "cache_read_input_tokens": cached,
                      "output_tokens": output},
            "modelUsage": {MODEL: {"inputTokens": fresh, "cacheReadInputTokens": cached,
                                   "outputTokens": output}}} | more


def claude_stream(number: int, steps: Sequence[Step]) -> list[Json]:
    start = {"type": "system", "subtype": "init", "model": MODEL, "claude_code_version": "2.1.0"}
    return [line | {"session_id": session_id(number), "parent_tool_use_id": None}
            for line in (start, *claude_lines(number, steps), claude_result(len(steps) + 1))]


def claude_session(number: int, steps: Sequence[Step], agent: str = "") -> list[Json]:
    """With `agent`, the log of that sub-agent."""
    prompt = {"type": "user", "uuid": f"{agent}{number}",
              "timestamp": iso(number, 0.5 * bool(agent)),
              "message": {"role": "user", "content": TASK}}
    envelope = {"parentUuid": None, "isSidechain": bool(agent), "sessionId": session_id(number),
                "version": "2.1.0"} | ({"agentId": agent} if agent else {})
    return [envelope | line for line in (prompt, *claude_lines(number, steps, agent))]


def codex_usage(calls: int) -> Json:
    return {"input_tokens": calls * PROMPT_TOKENS, "cached_input_tokens": calls * CACHED_TOKENS,
            "output_tokens": calls * COMPLETION_TOKENS,
            "total_tokens": calls * (PROMPT_TOKENS + COMPLETION_TOKENS)}


def codex_stream(number: int, steps: Sequence[Step]) -> list[Json]:
    lines: list[Json] = [
        {"type": "thread.started", "thread_id": session_id(number)}, {"type": "turn.started"},
        {"type": "item.completed", "item": {"id": "first", "type": "reasoning", "text": THOUGHT}}]
    for index, step in enumerate(steps):
        item = {"id": f"item_{index}", "type": "command_execution", "status": "in_progress",
                "command": f"/bin/bash -lc '{step.command}'"}
        lines += [{"type": "item.started", "item": item},
                  {"type": "item.completed", "item": item | {
                      "aggregated_output": step.output, "exit_code": step.exit_code,
                      "status": "failed" if step.exit_code else "completed"}}]
    return [*lines,
            {"type": "item.completed",
             "item": {"id": "last", "type": "agent_message", "text": ANSWER}},
            {"type": "turn.completed", "usage": codex_usage(len(steps) + 1)}]


def codex_session(number: int, steps: Sequence[Step], **meta: Any) -> list[Json]:
    lines: list[Json] = []

    def add(at: int, kind: str, **payload: Any) -> None:
        lines.append({"timestamp": iso(number, at), "type": kind, "payload": payload})

    def say(at: int, role: str, text: str) -> None:
        add(at, "response_item", type="message", role=role, content=[{"text": text}])

    add(0, "session_meta", **{"id": session_id(number), "timestamp": iso(number, 0),
                              "cli_version": "0.150.0", "instructions": SYSTEM_PROMPT} | meta)
    add(0, "turn_context", model=MODEL, turn_id=session_id(number))
    say(0, "developer", SYSTEM_PROMPT)
    say(0, "user", "<environment_context>\n<shell>bash</shell>\n</environment_context>")
    say(0, "user", TASK)
    add(0, "event_msg", type="user_message", message=TASK)
    for index, step in enumerate([*steps, None]):
        at, call_id = 2 * index + 1, f"call_{number}_{index}"
        add(at, "response_item", type="reasoning", summary=[{"text": THOUGHT}])
        if step:
            add(at, "response_item", type="function_call", name="exec_command", call_id=call_id,
                arguments=json.dumps({"cmd": step.command}))
            add(at + 1, "response_item", type="function_call_output", call_id=call_id,
                output=f"Wall time: 1.0 seconds\nProcess exited with code {step.exit_code}\n"
                       f"Output:\n{step.output}")
        else:
            say(at, "assistant", ANSWER)
        for _ in range(2):
            add(at + 1, "event_msg", type="token_count", info={
                "total_token_usage": codex_usage(index + 1), "last_token_usage": codex_usage(1)})
    return lines


def gemini_stream(number: int, steps: Sequence[Step]) -> list[Json]:
    calls = len(steps) + 1
    lines: list[Json] = [{"type": "init", "session_id": session_id(number), "model": MODEL},
                         {"type": "message", "role": "user", "content": TASK}]
    for index, step in enumerate(steps):
        lines += [{"type": "tool_use", "tool_name": "run_shell_command", "tool_id": f"t{index}",
                   "parameters": {"command": step.command}},
                  {"type": "tool_result", "tool_id": f"t{index}", "status": "success",
                   "output": step.output}]
    lines += [{"type": "message", "role": "assistant", "content": piece, "delta": True}
              for piece in (ANSWER[:9], ANSWER[9:])]
    lines.append({"type": "result", "status": "success", "stats": {
        "total_tokens": calls * (PROMPT_TOKENS + COMPLETION_TOKENS),
        "input_tokens": calls * PROMPT_TOKENS, "cached": calls * CACHED_TOKENS,
        "output_tokens": calls * (COMPLETION_TOKENS - 5)}})
    return [line | {"timestamp": iso(number, at)} for at, line in enumerate(lines)]


def gemini_session(number: int, steps: Sequence[Step], kind: str = "main") -> list[Json]:
    lines: list[Json] = [
        {"sessionId": session_id(number), "projectHash": "0" * 64, "startTime": iso(number, 0),
         "kind": kind},
        {"id": f"u{number}", "timestamp": iso(number, 0), "type": "user",
         "content": [{"text": TASK}]}]
    for index, step in enumerate([*steps, None]):
        key = f"{number}_{index}"
        answer = {"id": key, "timestamp": iso(number, 2 * index + 1), "type": "gemini",
                  "content": "" if step else ANSWER, "thoughts": [{"description": THOUGHT}],
                  "model": MODEL, "tokens": {"input": PROMPT_TOKENS, "cached": CACHED_TOKENS,
                                             "output": COMPLETION_TOKENS - 5, "thoughts": 5}}
        lines += [answer, {"$set": {"lastUpdated": answer["timestamp"]}}]
        if step:
            call = {"id": f"t{key}", "name": "run_shell_command", "args": {"command": step.command},
                    "status": "scheduled", "timestamp": iso(number, 2 * index + 2)}
            status = f"\nExit Code: {step.exit_code}" if step.exit_code else ""
            parts = [{"functionResponse": {"id": f"t{key}", "response": {
                "output": f"Output: {step.output}{status}\nProcess Group PGID: 7"}}}]
            lines += [answer | {"toolCalls": [call]},
                      answer | {"toolCalls": [call | {"status": "success", "result": parts}]},
                      {"id": f"r{key}", "type": "user", "content": parts}]
    return lines


def inspect_header(**spec: Any) -> Json:
    return {"version": 2, "status": "success",
            "eval": {"run_id": "r1", "created": iso(0, 0), "task": "parsing", "task_id": "T1",
                     "model": MODEL, "config": {"message_limit": 80}} | spec,
            "plan": {"name": "plan", "steps": [{"solver": "react"}]}}


def inspect_sample(number: int, steps: Sequence[Step], **more: Any) -> Json:
    messages: list[Json] = [{"role": "system", "content": SYSTEM_PROMPT},
                            {"role": "user", "content": TASK}]
    events: list[Json] = [{"event": "sample_init", "timestamp": iso(number, 0)}]
    for index, step in enumerate(steps):
        call = {"id": f"c{index}", "function": "bash", "arguments": {"cmd": step.command}}
        error = {"error": {"type": "unknown", "message": step.output}} if step.exit_code else {}
        messages += [{"role": "assistant", "tool_calls": [call],
                      "content": [{"type": "reasoning", "reasoning": THOUGHT}]},
                     {"role": "tool", "tool_call_id": call["id"], "function": "bash",
                      "content": "" if error else step.output} | error]
        events.append(call | {"event": "tool", "timestamp": iso(number, 2 * index + 1),
                              "completed": iso(number, 2 * index + 2), "result": step.output})
    calls = len(steps) + 1
    usage = {"input_tokens": calls * (PROMPT_TOKENS - CACHED_TOKENS),
             "input_tokens_cache_read": calls * CACHED_TOKENS,
             "output_tokens": calls * COMPLETION_TOKENS,
             "total_tokens": calls * (PROMPT_TOKENS + COMPLETION_TOKENS)}
    return {"id": number, "epoch": 1, "input": TASK, "uuid": f"u{number}", "events": events,
            "messages": [*messages, {"role": "assistant", "content": ANSWER}],
            "scores": {"tests": {"value": "CI"[number % 2], "explanation": "2 rows, not 3"}},
            "model_usage": {MODEL: usage}} | more


def write_eval(path: Path, header: Json, samples: Iterator[Json]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_journal/start.json", json.dumps(header))
        for sample in samples:
            archive.writestr(f"samples/{sample['id']}_epoch_{sample['epoch']}.json",
                             json.dumps(sample))
        archive.writestr("header.json", json.dumps(header))


def promptfoo_row(number: int, steps: Sequence[Step], **more: Any) -> Json:
    passed = number % 2 == 0
    reason = "Assertion passed" if passed else 'Expected output to contain "rows"'
    assertion = {"type": "contains", "value": "rows"}
    check = {"pass": passed, "score": int(passed), "reason": reason}
    variables = {"file": f"part_{number}.py"}
    return {"id": session_id(number), "promptIdx": 0, "testIdx": number, "success": passed,
            "score": int(passed), "failureReason": int(not passed), "latencyMs": 900,
            "error": None if passed else reason, "vars": variables,
            "testCase": {"vars": variables, "assert": [assertion]},
            "gradingResult": check | {"componentResults": [check | {"assertion": assertion}]},
            "prompt": {"raw": TASK, "label": "terse"}, "provider": {"id": MODEL, "label": ""},
            "response": {"output": "".join(step.output for step in steps[:2]) + ANSWER,
                         "metadata": {"http": {"headers": {"x-served-by": "edge-7"}}},
                         "tokenUsage": {"prompt": PROMPT_TOKENS, "cached": CACHED_TOKENS,
                                        "completion": COMPLETION_TOKENS}}} | more


def promptfoo_document(rows: list[Json]) -> Json:
    return {"evalId": "eval-1", "results": {"version": 3, "timestamp": iso(0, 0), "prompts": [],
                                            "results": rows}, "config": {"description": "parsing"}}


def span(number: int, name: str, parent: str, start: float, end: float, attributes: Json,
         **more: Any) -> Json:
    """An OTLP span of that run's trace; `name` also makes its id."""
    def typed(value: Any) -> Json:
        return {"intValue": str(value)} if isinstance(value, int) else {"stringValue": value}

    def nanoseconds(at: float) -> str:
        return str(seconds(number, 0) * 10**9 + round(at * 10**9))

    return {"traceId": f"{number + 1:032x}", "spanId": name.encode().hex(), "name": name,
            "parentSpanId": parent.encode().hex(), "startTimeUnixNano": nanoseconds(start),
            "endTimeUnixNano": nanoseconds(end), "status": {},
            "attributes": [{"key": key, "value": typed(value)}
                           for key, value in attributes.items()]} | more


def token_attributes(calls: int) -> Json:
    return {"gen_ai.usage.input_tokens": calls * PROMPT_TOKENS,
            "gen_ai.usage.cache_read.input_tokens": calls * CACHED_TOKENS,
            "gen_ai.usage.output_tokens": calls * COMPLETION_TOKENS}


def genai_spans(number: int, steps: Sequence[Step]) -> list[Json]:
    """Children come first, and the agent's span adds up their tokens."""
    spans = []
    history: list[Json] = [{"role": role, "parts": [{"type": "text", "content": text}]}
                           for role, text in (("system", SYSTEM_PROMPT), ("user", TASK))]
    for index, step in enumerate([*steps, None]):
        act: Json = {"type": "text", "content": ANSWER}
        if step:
            act = {"type": "tool_call", "id": f"c{index}", "name": "bash",
                   "arguments": {"command": step.command}}
        answer = {"role": "assistant", "parts": [{"type": "reasoning", "content": THOUGHT}, act]}
        spans.append(span(number, f"chat{index}", "agent", 2 * index, 2 * index + 1, {
            "gen_ai.operation.name": "chat", "gen_ai.request.model": MODEL,
            "gen_ai.input.messages": json.dumps(history[-6:]),
            "gen_ai.output.messages": json.dumps([answer])} | token_attributes(1)))
        if step:
            history += [answer, {"role": "tool", "parts": [
                {"type": "tool_call_response", "id": act["id"], "response": step.output}]}]
            spans.append(span(number, f"tool{index}", "agent", 2 * index + 1, 2 * index + 2, {
                "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "bash",
                "gen_ai.tool.call.id": act["id"], "gen_ai.tool.call.result": step.output,
                "gen_ai.tool.call.arguments": json.dumps(act["arguments"])},
                status={"code": 2 if step.exit_code else 0}))
    return [*spans, span(number, "agent", "", 0, 2 * len(steps) + 1, {
        "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "fixer",
        **token_attributes(len(steps) + 1)})]


def otlp_request(spans: Sequence[Json], scope: str = "agents") -> Json:
    return {"resourceSpans": [{"resource": {}, "scopeSpans": [{"scope": {"name": scope},
                                                               "spans": spans}]}]}


def jaeger_trace(spans: Sequence[Json]) -> Json:
    def converted(given: Json) -> Json:
        start, end = (int(given[f"{edge}TimeUnixNano"]) // 1000 for edge in ("start", "end"))
        tags = [{"key": pair["key"], "value": next(iter(pair["value"].values()))}
                for pair in given["attributes"]]
        return {"traceID": given["traceId"].lstrip("0"), "spanID": given["spanId"],
                "operationName": given["name"], "startTime": start, "duration": end - start,
                "references": [{"refType": "CHILD_OF", "spanID": given["parentSpanId"]}],
                "tags": [*tags, {"key": "error", "value": given["status"].get("code") == 2}]}

    return {"spans": [converted(given) for given in spans], "processes": {}}


def as_lines(records: Sequence[Json]) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


def texts(make: Callable[[int, Sequence[Step]], str], megabytes: int) -> Iterator[str]:
    size = 0
    for number in itertools.takewhile(lambda _: size < megabytes * 10**6, itertools.count()):
        text = make(number, made_up_steps(number))
        size += len(text)
        yield text


def file_per_run(make: Callable[[int, Sequence[Step]], list[Json]]) -> Callable[[Path, int], None]:
    def write(folder: Path, megabytes: int) -> None:
        for number, text in enumerate(texts(lambda *run: as_lines(make(*run)), megabytes)):
            (folder / f"case-{number}.jsonl").write_text(text)
    return write


def one_document(make: Callable[[int, Sequence[Step]], Json],
                 around: Callable[[list[Json]], Json]) -> Callable[[Path, int], None]:
    def write(folder: Path, megabytes: int) -> None:
        before, after = json.dumps(around([{"runs": None}])).split('{"runs": null}')
        runs = texts(lambda *run: json.dumps(make(*run)), megabytes)
        (folder / "results.json").write_text(before + ",\n".join(runs) + after)
    return write


def write_inspect_eval(folder: Path, megabytes: int) -> None:
    """`megabytes` is the size before compression."""
    samples = texts(lambda *run: json.dumps(inspect_sample(*run)), megabytes)
    write_eval(folder / "results.eval", inspect_header(), map(json.loads, samples))


def write_otlp(folder: Path, megabytes: int) -> None:
    requests = texts(lambda *run: as_lines([otlp_request(genai_spans(*run))]), megabytes)
    (folder / "traces.jsonl").write_text("".join(requests))


FORMATS: dict[str, Callable[[Path, int], None]] = {
    "claude-stream": file_per_run(claude_stream),
    "claude-session": file_per_run(claude_session),
    "codex-stream": file_per_run(codex_stream),
    "codex-session": file_per_run(codex_session),
    "gemini-stream": file_per_run(gemini_stream),
    "gemini-session": file_per_run(gemini_session),
    "inspect": one_document(inspect_sample, lambda runs: inspect_header() | {"samples": runs}),
    "inspect-eval": write_inspect_eval,
    "promptfoo": one_document(promptfoo_row, promptfoo_document),
    "otlp": write_otlp,
    "jaeger": one_document(lambda *run: jaeger_trace(genai_spans(*run)),
                           lambda runs: {"data": runs}),
}
