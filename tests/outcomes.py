"""Nights written as short patterns of outcomes, for the tests of stats, compare and gate."""

from support import START_MS, CommandTest, run_events

DAY_MS = 86_400_000
OUTCOMES = {"+": "pass", "-": "fail", "!": "invalid", "?": "unjudged"}


def night(harness, cases, day=0, first=0, steps=None, finished=None, **labels):
    """Return the events of one batch. Each of `cases` spells its trials, such as "++-!?".

    Cases are named c0, c1... from `first`. `steps` and `finished` may depend on (case, trial).
    """
    events = []
    labels = {"batch": f"day{day}", "model": "m"} | labels
    for case, trials in enumerate(cases, first):
        for trial, sign in enumerate(trials):
            events += run_events(
                f"{harness}/{labels.get('suite')}/{labels['batch']}/{case}/{trial}", OUTCOMES[sign],
                steps(case, trial) if steps else (),
                finished(case, trial) if callable(finished) else finished,
                START_MS + day * DAY_MS, harness=harness, case_id=f"c{case}", trial=trial, **labels)
    return events


def review(decision="pass", **scores):
    return ("semantic_reviewed", {"decision": decision, "scores": scores})


class NightTest(CommandTest):
    def assert_row(self, row, **wanted):
        for name, value in wanted.items():
            if isinstance(value, float):
                self.assertAlmostEqual(row[name], value, places=6, msg=name)
            else:
                self.assertEqual(row[name], value, name)

    def words(self, *arguments, **options):
        """Return the text output with its lines joined, so that wrapping does not matter."""
        return " ".join(self.tracemine(*arguments, **options).stdout.split())

    def refusal(self, *arguments):
        return self.tracemine(*arguments, status=2).stderr

    def start_again(self):
        for path in self.folder.glob(self.db.name + "*"):
            path.unlink()
