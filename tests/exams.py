"""What the tests of exams and judges share: small suites, and a night against a ModelServer."""

import json

import yaml
from model_server import ModelServer, verdict
from support import CommandTest

# It repeats what it is told, so the transcript shows all that reached it.
PARROT = 'printf "heard in turn %s: " "$TRACEMINE_TURN"; cat'
ONE_TURN = "## Request\nTidy up.\n## Fixed replies\n- Thanks.\n"
RUBRIC = "## Hard criteria\n- It tidies up.\n"
QUOTE = "heard in turn 1: Tidy up."


def good(request, **more):
    return verdict(request, QUOTE, **more)


class ExamTest(CommandTest):
    def serve(self, answer):
        self.server = ModelServer(self, answer)
        self.settings(judge=self.judge("judge-a"))
        return self.server

    def judge(self, model, **more):
        return {"url": self.server.url, "model": model, "pauseSeconds": 0} | more

    def settings(self, **models):
        self.write("tracemine.yaml", yaml.safe_dump({"models": models}))

    def question(self, name="q", task=ONE_TURN, rubric=RUBRIC, env=None, **meta):
        self.write(f"exam/cases/{name}/meta.yaml", yaml.safe_dump({"id": name} | meta))
        self.write(f"exam/cases/{name}/task.md", task)
        self.write(f"exam/cases/{name}/rubric.md", rubric)
        if env is not None:
            self.write(f"exam/cases/{name}/env.yaml", yaml.safe_dump(env, sort_keys=False))

    def case(self, name="c", check="true", **fields):
        self.write(
            f"exam/cases/{name}.json",
            {
                "id": name,
                "task": "Add a note.",
                "semanticRubric": ["No new dependency"],
                "requiredChecks": [{"type": "command", "argv": [check]}],
            }
            | fields,
        )

    def night(self, *options, agent=PARROT, **more):
        """Run the suite, and return each case's outcome."""
        self.write(
            "harness/h.yaml",
            yaml.safe_dump({"name": "h", "agent": "command", "command": ["sh", "-c", agent]}),
        )
        runs = self.tables("run", "exam", "--harness", "harness/h.yaml", "-j", 8, *options, **more)
        return {run["case_id"]: run["outcome"] for run in runs["runs"]}

    def payloads(self, event_type, case_id=None):
        rows = self.sql(
            "SELECT case_id, payload_json FROM runs JOIN trace_event USING (run_id) "
            f"WHERE event_type = '{event_type}' ORDER BY case_id, run_id, sequence"
        )
        return [
            json.loads(row["payload_json"]) for row in rows if case_id in (None, row["case_id"])
        ]

    def said(self, role, case_id=None):
        return [
            message["text"]
            for message in self.payloads("message", case_id)
            if message["role"] == role
        ]
