"""Small nights with known causes, for the tests of mining and proposals."""

from support import START_MS, call, run_events

DAY_MS = 86_400_000


def missing(module):
    return call("python a.py", f"ModuleNotFoundError: No module named '{module}'\n", 1)


def night(trial_of, cases=8, trials=4, day=0, harness="h1", **labels):
    """Return a night's events. `trial_of(case, trial)` gives an outcome and the first steps.

    Ordinary calls fill each run up to four, so that run length says nothing.
    """
    events = []
    for case in range(cases):
        for trial in range(trials):
            outcome, steps, *finished = trial_of(case, trial)
            calls = sum(kind == "tool_requested" for kind, _ in steps)
            filler = [step for n in range(calls, 4) for step in call(f"cat f{n}", "text")]
            own = [step for step in steps if step[0].startswith(("tool", "policy"))]
            ending = [step for step in steps if step not in own]
            events += run_events(
                f"{harness}-{day}-{case}-{trial}", outcome, own + filler + ending, *finished,
                start_ms=START_MS + day * DAY_MS, case_id=f"c{case}", trial=trial,
                harness=harness, batch=f"day{day}", **labels)
    return events


def broken_by(module, cases=range(1000)):
    """In these cases half of the trials miss the module, and fail. All others pass."""
    def trial_of(case, trial):
        return ("fail", missing(module)) if case in cases and trial % 2 else ("pass", [])
    return trial_of


def all_pass(case, trial):
    return "pass", []


def review(findings=(), improvements=()):
    return [("semantic_reviewed", {"judge": "j", "findings": list(findings),
                                   "improvements": list(improvements)})]
