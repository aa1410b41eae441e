"""Small nights with known figures, for the tests of the report."""

from support import START_MS, call, run_events

DAY_MS = 86_400_000


def missing(module):
    return f"Traceback (most recent call last):\nModuleNotFoundError: No module named '{module}'"


def night(batch="mon", harness="old", day=0, passes=2, module="yaml", say="", **labels):
    """Twelve cases of four trials. `passes` trials of each pass; one failure lacks `module`."""
    events = []
    for case in range(12):
        for trial in range(4):
            name = f"{batch}-{harness}-{labels.get('model', '')}{case}-{trial}"
            result = (f"{say}\n{missing(module)}", 1) if trial == 3 else ()
            steps = [*call(f"ls {name} {say}"), *call("python app.py", *result)]
            events += run_events(
                name, "pass" if trial < passes else "fail", steps,
                {"cost_usd": 0.5}, START_MS + day * DAY_MS + case,
                **{"suite": "shop", "case_id": f"c{case}", "trial": trial, "batch": batch,
                   "harness": harness, "category": "ab"[case % 2], **labels})
    return events
