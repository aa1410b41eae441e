"""`judge`: grading stored runs again, and calibration."""

import random
import re

from exams import RUBRIC, ExamTest, good
from model_server import Status, in_turn, verdict
from support import call, run_events


class Regrade(ExamTest):
    def grade(self, *options, **more):
        self.write("rubric.md", RUBRIC)
        return {
            run["run_id"]: run
            for run in self.tables("judge", "--rubric", "rubric.md", *options, **more)["runs"]
        }

    def test_a_run_is_graded_again_by_its_own_rubric_or_the_suites_and_verdicts_are_kept(self):
        def strict(request):
            return good(request, result="fail")

        server = self.serve(in_turn(Status(401), good, strict, strict, Status(401)))
        self.question()
        self.assertEqual(self.night(), {"q": "invalid"})
        self.tracemine("judge")
        self.assertEqual(server.requests[1].text, server.requests[0].text)
        self.question(rubric="- It is stricter.")
        self.assertIn("1 outcome would change", self.tracemine("judge", "exam", "--dry-run").stdout)
        self.assertIn("1 outcome changed", self.tracemine("judge", "exam").stdout)
        self.assertIn("H1: It is stricter.", server.requests[2].text)
        self.assertIn("HTTP 401", self.tracemine("judge", status=2).stdout)
        self.assertEqual(self.value("SELECT outcome FROM runs"), "fail")
        self.assertEqual(
            [row["outcome"] for row in self.sql("SELECT outcome FROM verdicts ORDER BY date_ms")],
            ["pass", "fail"],
        )

    def test_no_run_fails_for_cut_text_and_no_outage_limit_or_label_is_overruled(self):
        self.serve(lambda request: verdict(request, "the proof"))
        long = call(
            "make", "".join(f"line {n}\n" if n != 200 else "the proof\n" for n in range(400))
        )
        self.ingest(
            run_events("cut", "pass", long)
            + run_events("cut-shown", "fail", long + call("ls", "the proof"))
            + run_events("lacks", "pass", call("ls"))
            + run_events("bare", "pass")
            + run_events("labelled", "pass", call("ls"))
            + run_events("outage", "invalid", long)
            + run_events("slow", None, call("ls", "the proof"), {"limit": "time"})
        )
        self.ingest(run_events("whole", "fail", long), "--keep", "full")
        self.tracemine("label", "labelled", "pass")
        rows = self.grade()
        expected = {
            "cut": "pass",
            "cut-shown": "pass",
            "lacks": "fail",
            "bare": "pass",
            "labelled": "pass",
            "outage": "invalid",
            "slow": "fail",
            "whole": "pass",
        }
        self.assertEqual({name: row["outcome"] for name, row in rows.items()}, expected)
        self.assertEqual(
            {row["run_id"]: row["outcome"] for row in self.sql("SELECT * FROM runs")}, expected
        )
        self.assertIn("stored text was cut", rows["cut"]["note"])

    def test_the_transcript_keeps_every_step_and_drops_repeats_and_dumps(self):
        server = self.serve(good)
        rng = random.Random(8)
        listing = "".join(f"file-{n}.c\n" for n in range(40))
        dump = [f"{rng.random()} é" for _ in range(5000)]
        steps = [
            *call("ls", listing),
            *call("ls", listing),
            *call("yes", "again\n" * 900),
            *call("make", "\n".join([*dump[:2500], "error: the cause", *dump[2500:]]), 2),
        ]
        for number in range(200):
            steps += call(
                {"path": f"out-{number}", "content": f'say "{number}"\n' + "\n".join(dump[:200])}
            )
        self.ingest(run_events("r", "pass", steps, task="Build it."), "--keep", "full")
        self.grade()
        text = server.requests[0].text
        self.assertEqual(
            re.findall(r"(?m)^\[(\d+)]", text), [str(n) for n in range(1, len(steps) + 2)]
        )
        self.assertEqual(re.findall(r'content: say "(\d+)"', text), [str(n) for n in range(200)])
        self.assertEqual((text.count("file-7.c"), text.count("again")), (1, 1))
        self.assertIn("error: the cause", text)
        self.assertLess(len(text), 320_000)

    def test_a_judge_that_is_down_is_not_asked_about_every_run(self):
        server = self.serve(lambda _: Status(401))
        self.ingest([event for n in range(20) for event in run_events(f"r{n}", "pass", call("ls"))])
        self.assertEqual(len(self.grade("-j", 1, status=2)), 20)
        self.assertEqual(len(server.requests), 5)

    def test_calibration_compares_stored_or_fresh_verdicts_with_labels_and_stores_nothing(self):
        self.serve(
            lambda request: verdict(
                request, "seen as", re.search(r"seen as (\w+)", request.text)[1]
            )
        )
        cells = (
            [("pass", "pass")] * 5
            + [("pass", "fail")] * 2
            + [("fail", "pass")]
            + [("fail", "fail")] * 4
        )
        self.ingest(
            [
                event
                for n, (judged, _) in enumerate([*cells, ("pass", None)])
                for event in run_events(f"r{n}.", judged, call("ls", f"seen as {judged}"))
            ]
        )
        self.assertIn("tracemine label", self.tracemine("judge", "--calibrate").stdout)
        for n, (_, label) in enumerate(cells):
            self.tracemine("label", f"r{n}.", label)
        self.write("rubric.md", RUBRIC)
        before = self.views()
        # From statsmodels; for kappa's interval, with 0.5 added to each cell.
        expected = {
            "runs": 12,
            "false_passes": 2,
            "false_fails": 1,
            "precision": 5 / 7,
            "recall": 5 / 6,
            "precision_low": 0.35893,
            "precision_high": 0.91778,
            "failures_passed": 1 / 3,
            "kappa": 0.5,
            "kappa_low": -0.03985,
            "kappa_high": 0.89699,
        }
        for options, judge in (([], "checks"), (["--rubric", "rubric.md"], "judge-a")):
            tables = self.tables("judge", "--calibrate", *options)
            (row,) = tables["calibration"]
            self.assertEqual((row["judge"], len(tables["differences"])), (judge, 3))
            for name, value in expected.items():
                self.assertAlmostEqual(row[name], value, 4, name)
        self.assertEqual(self.views(), before)

    def test_ids_and_words_stay_text_in_the_files_of_a_report(self):
        self.serve(
            lambda request: good(
                request,
                reason="<img src=x>",
                improvements=[{"tag": "eval", "text": "[eval] [a](b)\n# c"}],
            )
        )
        self.ingest(
            [
                event
                for name in ("../a", "__/a")
                for event in run_events(name, "pass", call("ls"), case_id="..")
            ]
        )
        self.grade()
        self.tracemine("report", "--dir", "out")
        reviews = list(self.folder.rglob("review.md"))
        self.assertEqual([path.parents[2] for path in reviews], [self.folder / "out/runs"] * 2)
        self.assertNotIn("<img", reviews[0].read_text())
        self.assertIn("- [eval] \\[a\\](b) # c\n", reviews[0].read_text())
