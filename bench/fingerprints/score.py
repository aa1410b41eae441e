#!/usr/bin/env python3
"""Score `tracemine fingerprint` on the output of make_failures.py by B-cubed F1."""

import argparse
import json
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

Item = dict[str, Any]


def mean_share(items: list[Item], within: str) -> float:
    """Return the mean share of an item's `within` group that has its label and its fingerprint."""
    sizes = Counter(item[within] for item in items)
    both = Counter((item["label"], item["fingerprint"]) for item in items)
    return sum(both[item["label"], item["fingerprint"]] / sizes[item[within]]
               for item in items) / len(items)


def print_score(name: str, items: list[Item]) -> None:
    precision, recall = mean_share(items, "fingerprint"), mean_share(items, "label")
    print(f"{name}: {len({item['tool'] for item in items})} tools, "
          f"{len({item['label'] for item in items})} causes, {len(items)} outputs; "
          f"precision {precision:.3f}, recall {recall:.3f}, "
          f"F1 {2 * precision * recall / (precision + recall):.3f}")


def print_faults(items: list[Item], kind: str, key: str, other: str) -> None:
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for item in items:
        groups[item[key]][item[other]] += 1
    for name, members in groups.items():
        if len(members) > 1:
            print(f"{kind} {name}", *(f"{n:5} {m}" for m, n in members.most_common()), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("failures", type=Path)
    parser.add_argument("--program", default="build/tracemine")
    parser.add_argument("--show", action="store_true", help="list the splits and merges")
    options = parser.parse_args()
    printed = subprocess.check_output([options.program, "fingerprint", options.failures])
    items = [json.loads(given) | json.loads(got) for given, got
             in zip(options.failures.read_bytes().splitlines(), printed.splitlines(), strict=True)]
    if options.show:
        print_faults(items, "split:", "label", "title")
        print_faults(items, "merged:", "title", "label")
    for group in sorted({item["set"] for item in items}):
        print_score(f"set {group}", [item for item in items if item["set"] == group])


if __name__ == "__main__":
    main()
