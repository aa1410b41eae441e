"""The built-in agents of `run`, through a stand-in for their programs."""

from suites import SYSTEM_PATH, SuiteTest, contains
from support import ROOT

PROGRAMS = {"claude-code": "claude", "codex": "codex", "gemini": "gemini"}


class BuiltInAgents(SuiteTest):
    def test_each_is_read_limited_and_retried_alike(self):
        more = []
        for agent, name in PROGRAMS.items():
            self.write(f"bin/{name}", (ROOT / "tests/stand_in_agent.py").read_text()).chmod(0o755)
            more += ["--harness", self.harness(f"harness/{name}.yaml", name=name, agent=agent,
                                               command=None)]
        table = {"solves": ("exit 3\necho new > src/app.txt", "pass", 1),
                 "wanders": ("echo new > src/app.txt" + "\ntrue" * 5, "fail", 1),
                 "outage": ("outage", "invalid", 2), "rejected": ("rejected", "fail", 2)}
        for name, (task, _, _) in table.items():
            self.case(name, task, [contains("src/app.txt", "new")], maxIterations=3)
        runs = self.tables(*self.words(*more[2:], "-j", 12, harness=more[1]),
                           env={"PATH": f"{self.folder}/bin:{SYSTEM_PATH}"})["runs"]
        self.assertEqual({(run["case_id"], run["harness"]): (run["outcome"], run["attempt"])
                          for run in runs},
                         {(case, name): row[1:] for case, row in table.items()
                          for name in PROGRAMS.values()})
        self.assertEqual(self.sql("SELECT tool_calls, tool_errors, input_tokens, output_tokens "
                                  "FROM runs WHERE case_id = 'solves'"),
                         [{"tool_calls": 2, "tool_errors": 1, "input_tokens": 100,
                           "output_tokens": 10}] * 3)
        for run in runs:
            setup = self.payloads(run, "run_started")[0]["setup"]
            self.assertEqual(setup["agent_version"], "1.2.3")

    def test_a_missing_program_is_a_fault_of_the_harness(self):
        self.case("a")
        self.harness(agent="codex", command=None)
        said = self.tracemine(*self.words(), status=2, env={"PATH": str(self.folder)}).stderr
        self.assertIn("codex is not on PATH; install @openai/codex", said)
