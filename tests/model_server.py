"""A model service on loopback, in the forms of OpenAI's and Anthropic's APIs.

It records each request, refuses those that the real services would, and answers with whatever the
test's function returns: a dict (sent as JSON), words, or one of the classes below.
"""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Status:
    code: int
    headers: dict = field(default_factory=dict)
    message: str = "scripted fault"


@dataclass
class OutOfTokens:
    reply: object


class Silence:
    """No answer until the server closes."""


class Dropped:
    """The connection ends in the middle of the body."""


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    arrived: float

    @property
    def system(self):
        return self.body.get("system") or self.body["messages"][0]["content"]

    @property
    def text(self):
        return self.body["messages"][-1]["content"]

    @property
    def whole(self):
        return self.system + self.text

    @property
    def schema(self):
        return json.loads(self.system.split("JSON Schema:\n")[1].splitlines()[0])

    @property
    def role(self):
        members = self.schema["properties"]
        return (
            "judge"
            if "criteria" in members
            else "reviewer"
            if "findings" in members
            else "examiner"
        )


def verdict(request, quote, result="pass", overall=4, **more):
    """Return a judge's reply that says the same of each criterion that `request` names."""
    names = request.schema["properties"]["criteria"]["required"]
    return {
        "criteria": {
            name: {"evidence": quote, "reason": "as quoted", "result": result} for name in names
        },
        "evidence": [quote],
        "reason": "It shows.",
        "compliance": 5,
        "execution_quality": 3,
        "overall": overall,
        "summary": "A summary.",
        "improvements": [],
    } | more


def review(decision="pass", confidence=0.9, **more):
    return {
        "findings": [],
        "residual_risks": [],
        "decision": decision,
        "confidence": confidence,
    } | more


def is_strict(schema):
    """OpenAI's structured outputs want every member of every object required, and no others."""
    members = schema.get("properties", {})
    closed = schema["type"] != "object" or (
        schema.get("additionalProperties") is False and schema.get("required") == list(members)
    )
    return closed and all(map(is_strict, [*members.values(), *filter(None, [schema.get("items")])]))


def is_well_formed(request):
    body = request.body
    if request.headers.get("content-type") != "application/json" or not body.get("model"):
        return False
    if request.path == "/v1/embeddings":
        return all(body["input"])
    roles = [message["role"] for message in body["messages"]]
    if request.path == "/v1/messages":
        return (
            request.headers.get("anthropic-version") == "2023-06-01"
            and roles == ["user"]
            and body["max_tokens"] > 0
            and "response_format" not in body
        )
    return (
        request.path.split("?")[0] == "/v1/chat/completions"
        and "system" not in body
        and (
            "response_format" not in body
            or is_strict(body["response_format"]["json_schema"]["schema"])
        )
    )


def envelope(path, reply):
    if path == "/v1/embeddings":
        return {"data": [{"index": i, "embedding": vector} for i, vector in enumerate(reply)][::-1]}
    cut = isinstance(reply, OutOfTokens)
    reply = reply.reply if cut else reply
    words = reply if isinstance(reply, str) else json.dumps(reply)
    if path == "/v1/messages":
        return {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "thinking", "thinking": "hmm"}, {"type": "text", "text": words}],
            "stop_reason": "max_tokens" if cut else "end_turn",
            "usage": {
                "input_tokens": 70,
                "cache_read_input_tokens": 20,
                "cache_creation_input_tokens": 10,
                "output_tokens": 7,
            },
        }
    return {
        "choices": [
            {
                "message": {"role": "assistant", "content": words, "refusal": None},
                "finish_reason": "length" if cut else "stop",
            }
        ],
        "usage": {"prompt_tokens": 100, "completion_tokens": 7},
    }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, body, time.monotonic())
        self.server.requests.append(request)
        self.server.arrivals.release()
        reply = self.server.answer(request) if is_well_formed(request) else Status(400)
        if isinstance(reply, Silence):
            self.server.closing.wait()
            return
        fault = reply if isinstance(reply, Status) else None
        if isinstance(reply, (Status, Dropped)):
            content = json.dumps({"error": {"message": fault and fault.message}}).encode()
        else:
            content = json.dumps(envelope(self.path, reply)).encode()
        self.send_response(fault.code if fault else 200)
        for name, value in (fault.headers if fault else {}).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content) + 9 * isinstance(reply, Dropped)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 64  # the default of 5 drops connections when eight trials ask at once

    def __init__(self, test, answer):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.requests, self.closing = answer, [], threading.Event()
        self.arrivals = threading.Semaphore(0)  # for a request whose sender waits for no answer
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + "/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        for step in (self.server_close, self.shutdown, self.closing.set):
            test.addCleanup(step)

    def of(self, role):
        return [request for request in self.requests if request.role == role]


def in_turn(*replies):
    """Return an answer that plays `replies`, and then the last again. Functions get the request."""
    left = list(replies)

    def answer(request):
        reply = left.pop(0) if len(left) > 1 else left[0]
        return reply(request) if callable(reply) else reply

    return answer
