"""A store of each released schema version opens whole.

tests/stores/N.db.zst was made by the version that brought schema N, from `fill` below, with
`python3 tests/commands/test_old_stores.py`. It is never made again.
"""

import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))
from support import ROOT, START_MS, CommandTest, night, run_events  # noqa: E402

STORES = ROOT / "tests" / "stores"
DAY_MS = 86_400_000
KEPT = (
    "SELECT run_id, batch, case_id, harness, trial, outcome, date_ms, tool_calls, labels FROM runs "
    "WHERE source != 'table' ORDER BY 1",
    "SELECT count(*), total(length(payload_json)) FROM trace_event",
    "SELECT run_id, authority, outcome FROM verdicts ORDER BY 1, 2",
    "SELECT proposal_id, status FROM proposals WHERE status = 'accepted'",
    "SELECT count(*) FROM pattern_runs JOIN patterns USING (pattern_id) WHERE subject = 'redis'",
    "SELECT failure_class FROM runs WHERE run_id = 'run-1-0'",
)


class OldStores(CommandTest):
    def fill(self):
        self.ingest(night(batch="kept"), "--label", "team=x")
        self.ingest(night(seed=2, batch="pruned", start_ms=START_MS - 9 * DAY_MS))
        self.ingest(run_events("late", None, case_id="L", batch="kept"))
        self.tracemine("ingest", self.write("v.csv", "run_id,verdict,error\nlate,fail,KeyError\n"))
        self.tracemine("label", "run-1-0", "fail")
        self.tracemine("label", "run-1-0", "context_gap")
        self.tracemine("propose", "--out", "proposals")
        self.tracemine("proposals", "accept", "HP-001")
        self.tracemine("prune", "--before", "2026-12-31", "--yes")

    def test_each_holds_what_a_new_one_would_and_takes_more(self):
        self.fill()
        wanted = [self.sql(query) for query in KEPT]
        self.assertTrue(all(wanted))
        for version in range(1, self.value("PRAGMA user_version") + 1):
            with self.subTest(version=version):
                self.db = self.folder / f"{version}.db"
                subprocess.run(
                    ["zstd", "-qd", STORES / f"{version}.db.zst", "-o", self.db], check=True
                )
                for command in ("stats", "mine", "reindex"):
                    self.tracemine(command)
                    self.assertEqual([self.sql(query) for query in KEPT], wanted)
                again = self.write("again.jsonl", self.tracemine("export").stdout)
                self.assertEqual(self.tables("ingest", again)["ingested"][0]["events"], 0)
                self.assertIn("Nothing new", self.ingest(night(batch="kept")).stdout)
                self.ingest(night(seed=3))
                self.assertEqual(self.value("SELECT count(*) FROM runs"), 19)


if __name__ == "__main__":
    maker = OldStores()
    maker.setUp()
    maker.fill()
    target = STORES / f"{maker.value('PRAGMA user_version')}.db.zst"
    subprocess.run(["zstd", "-q19", maker.db, "-o", target], check=True)
    maker.doCleanups()
