"""What the tests of `run` share. Their agent is a shell, and a case's task is its script."""

import functools
import json
import os
import subprocess

from support import CommandTest

PASSES = [{"type": "command", "argv": ["true"]}]
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"


@functools.cache
def sandbox_fault():
    """Return why bubblewrap cannot start here, or None."""
    try:
        done = subprocess.run("bwrap --unshare-all --unshare-user --ro-bind / / --proc /proc "
                              "--dev /dev true".split(), capture_output=True, text=True)
    except OSError as error:
        return str(error)
    return done.stderr.strip() if done.returncode else None


def emit(event_type, **payload):
    """Return the line of shell that prints this event."""
    return f"echo '{json.dumps({'event_type': event_type, 'payload': payload})}'\n"


def shell(script, **more):
    return {"type": "command", "argv": ["sh", "-c", script], **more}


def contains(path, pattern, **more):
    return {"type": "fileContains", "path": path, "pattern": pattern, **more}


class SuiteTest(CommandTest):
    """Runs in the sandbox where that can start, and without it elsewhere."""

    def setUp(self):
        super().setUp()
        (self.folder / "tmp").mkdir()
        self.write("suite/fixture/src/app.txt", "old\n")
        self.harness()

    def environment(self, **more):
        return super().environment(**{"TMPDIR": str(self.folder / "tmp"), "PATH": SYSTEM_PATH,
                                      **more})

    def need_sandbox(self):
        if sandbox_fault():
            self.skipTest(f"bubblewrap cannot start: {sandbox_fault()}")

    def harness(self, path="harness/h.yaml", **fields):
        return self.write(path, {"name": "h", "command": ["sh"], **fields})

    def case(self, case_id, task="true", checks=PASSES, **fields):
        return self.write(f"suite/cases/{case_id}.json", {
            "id": case_id, "task": task, "workspaceFixture": "fixture", "requiredChecks": checks,
            "timeoutSeconds": 60, **fields})

    def words(self, *more, harness="harness/h.yaml"):
        unconfined = ["--sandbox", "none"] if sandbox_fault() else []
        return ["run", "suite", "--harness", harness, *unconfined, *map(str, more)]

    def night(self, *more, harness="harness/h.yaml", **options):
        """Run the suite, and return its runs by case."""
        runs = self.tables(*self.words("-j", 8, *more, harness=harness), **options)["runs"]
        return {run["case_id"]: run for run in runs}

    def outcomes(self, *more, **options):
        return {name: run["outcome"] for name, run in self.night(*more, **options).items()}

    def payloads(self, run, event_type):
        return [json.loads(row["payload_json"]) for row in self.sql(
            f"SELECT payload_json FROM trace_event WHERE run_id = '{run['run_id']}' "
            f"AND event_type = '{event_type}' ORDER BY sequence")]

    def failed_checks(self, run):
        return [payload["check"] for payload in self.payloads(run, "verification_failed")]

    def reply(self, run):
        return "\n".join(payload["text"] for payload in self.payloads(run, "message"))

    def git(self, folder, *words):
        return subprocess.run(
            ["git", "-C", self.folder / folder, "-c", "user.name=test", "-c",
             "user.email=test@example.invalid", "-c", "maintenance.auto=false", *words],
            check=True, capture_output=True, text=True,
            env={"PATH": os.environ["PATH"], "HOME": str(self.folder)}).stdout.strip()

    def commit(self, folder):
        self.git(folder, "init", "-q")
        self.git(folder, "add", "-A")
        self.git(folder, "commit", "-qm", "step")
        return self.git(folder, "rev-parse", "HEAD")
