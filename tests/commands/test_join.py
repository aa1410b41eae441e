"""Reports find their trajectories, in any order, and never by a guess."""

import itertools

from support import CommandTest

CASES = ("lib__lib-1", "lib__lib-2", "lib__lib-3")


class Joining(CommandTest):
    def trajectories(self, job, cases=CASES, salt=""):
        for case in cases:
            self.write(f"out/{job}/{case}/{case}.traj.json", {
                "info": {"exit_status": "Submitted", "model_stats": {"api_calls": 1}},
                "messages": [{"role": "user", "content": "Mend it."},
                             {"role": "assistant", "content": f"{job}{salt}\n```bash\nls\n```"}],
                "trajectory_format": "mini-swe-agent-1", "instance_id": case})
        return f"out/{job}"

    def report(self, name, resolved, empty=()):
        return self.write(name, {
            "total_instances": 3, "schema_version": 2, "resolved_ids": list(CASES[:resolved]),
            "unresolved_ids": [case for case in CASES[resolved:] if case not in empty],
            "empty_patch_ids": list(empty), "error_ids": []})

    def results(self, db=None):
        """Return, for each batch, its runs, how many have a trajectory, and how many pass."""
        return {row["batch"]: (row["runs"], row["traced"], row["passed"]) for row in self.sql(
            "SELECT batch, count(*) AS runs, count(tool_calls) AS traced, "
            "sum(outcome = 'pass') AS passed FROM runs GROUP BY 1", db)}

    def test_every_order_of_arrival_gives_the_same_joins(self):
        paths = [self.trajectories("base"), self.trajectories("base_rerun"),
                 self.report("gpt-4.1.base.json", 1), self.report("gpt-4.1.base_rerun.json", 2)]
        for number, order in enumerate(itertools.permutations(paths)):
            with self.subTest(order=order):
                for path in order:
                    self.tracemine("--db", f"{number}.db", "ingest", path)
                self.assertEqual(self.results(self.folder / f"{number}.db"),
                                 {"base": (3, 3, 1), "base_rerun": (3, 3, 2)})

    def test_a_report_stands_as_runs_until_its_trajectories_come(self):
        self.tracemine("ingest", self.report("m.check.json", 2))
        self.assertEqual(self.results(), {"check": (3, 0, 2)})
        self.tracemine("ingest", self.trajectories("job"))
        self.assertEqual(self.results(), {"job": (3, 3, 2)})
        self.assertEqual(self.value("SELECT count(DISTINCT run_id) FROM trace_event"), 3)

    def test_an_ambiguous_report_waits_for_verdicts_for(self):
        paths = [self.trajectories("a"), self.trajectories("b"), self.report("m.check.json", 2)]
        self.assertIn("--verdicts-for", self.tracemine("ingest", *paths).stderr)
        self.assertEqual(self.results(), {"a": (3, 3, 0), "b": (3, 3, 0), "check": (3, 0, 2)})
        self.assertIn("'c'",
                      self.tracemine("ingest", paths[2], "--verdicts-for", "c", status=2).stderr)
        self.tracemine("ingest", paths[2], "--verdicts-for", "b")
        self.assertEqual(self.results(), {"a": (3, 3, 0), "b": (3, 3, 2)})

    def test_two_reports_that_fit_one_batch_are_not_guessed_between(self):
        done = self.tracemine("ingest", self.trajectories("job"), self.report("m.x.json", 1),
                              self.report("m.y.json", 2))
        self.assertIn("--verdicts-for", done.stderr)
        self.assertEqual(self.results()["job"], (3, 3, 0))

    def test_a_verdict_whose_trajectory_is_missing_counts_with_its_job(self):
        self.tracemine("ingest", self.trajectories("job", CASES[:2]),
                       self.report("m.check.json", 2, CASES[2:]))
        self.assertEqual(self.results(), {"job": (3, 2, 2)})
        self.assertEqual(len(self.tables("stats")["groups"]), 1)

    def test_names_that_are_used_again_make_a_new_batch_with_its_own_verdicts(self):
        for night in (1, 2):
            self.tracemine("ingest", self.trajectories("job", salt=night),
                           self.report("m.job.json", night))
        self.assertEqual(self.results(), {"job": (3, 3, 1), "job-2": (3, 3, 2)})

    def test_a_summary_and_reports_on_each_case_are_one_run(self):
        for case in CASES:
            self.write(f"logs/run_evaluation/job/m/{case}/report.json",
                       {case: {"resolved": case == CASES[0], "patch_exists": True}})
            self.write(f"logs/run_evaluation/job/m/{case}/test_output.txt",
                       "E   KeyError: 'unit'\n")
        self.tracemine("ingest", "logs", self.report("m.job.json", 1))
        self.assertEqual(self.results(), {"job": (3, 0, 1)})
        self.tracemine("ingest", self.trajectories("job"))
        self.assertEqual(self.results(), {"job": (3, 3, 1)})
        self.assertEqual(
            self.value("SELECT count(*) FROM pattern_runs JOIN patterns USING (pattern_id) "
                       "WHERE title LIKE '%KeyError%'"), 2)

    def test_a_copy_of_a_report_adds_no_runs_in_any_order(self):
        names = ("copy.json", "m.job (1).json", "m.job - Copy.json", "saved/report.json")
        for name, step in zip(names, (1, 5, 6, 6)):
            paths = [self.trajectories("job"), self.report("m.job.json", 2, CASES[2:]),
                     self.report(name, 2, CASES[2:])]
            for number, order in enumerate(list(itertools.permutations(paths))[::step]):
                with self.subTest(name, order=order):
                    self.db = self.folder / f"{len(name)}{name[0]}-{number}.db"
                    said = "".join(self.tracemine("ingest", path).stderr for path in order)
                    self.assertIn("a copy of 'm.job'", said)
                    self.assertEqual(self.results(), {"job": (3, 3, 2)})
        self.tracemine("prune", "--runs", "--batch", "job", "--yes")
        self.assertEqual(self.value("SELECT count(*) FROM run"), 0)

    def test_a_second_job_that_ended_alike_is_no_copy(self):
        self.tracemine("ingest", self.report("m.a.json", 2), self.report("m.b.json", 2),
                       self.report("c.json", 2))
        self.assertEqual(self.results(), {"a": (3, 0, 2), "b": (3, 0, 2)})
        self.tracemine("ingest", self.trajectories("c"))
        self.assertEqual(self.results(), {"a": (3, 0, 2), "b": (3, 0, 2), "c": (3, 3, 2)})

    def test_a_report_finds_its_job_under_the_name_that_batch_gave_it(self):
        for job in ("a", "b"):
            done = self.tracemine("ingest", self.trajectories(job), "--batch", f"night-{job}")
            self.assertIn(f"Batch: night-{job}.", done.stdout)
        self.tracemine("ingest", self.report("m.a.json", 1), self.report("m.b.json", 2))
        self.assertEqual(self.results(), {"night-a": (3, 3, 1), "night-b": (3, 3, 2)})

    def test_a_corrected_table_overrules_the_first_and_doubles_no_run(self):
        rows = "case,result\n" + "".join(f"{case},fail\n" for case in CASES)
        self.tracemine("ingest", self.trajectories("job"), self.write("graded.csv", rows))
        self.tracemine("ingest", self.write("graded.csv", rows.replace("fail", "pass", 1)),
                       "--verdicts-for", "job")
        self.assertEqual(self.results(), {"job": (3, 3, 1)})
