#!/usr/bin/env bash
# Shows tracemine at work, from the repository's root. It writes only under build/demo.
set -euo pipefail

root=$PWD
rm -rf build/demo
mkdir -p build/demo/tmp
cd build/demo
ln -s "$root/examples" examples
export PATH="$root/build:/usr/bin:/bin" TMPDIR=$PWD/tmp
unset TRACEMINE_CONFIG

say() { printf '\n\n### %s\n' "$*"; }

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

say "1. A night of runs is imported and mined. It is made up: no agent ran."
export TRACEMINE_DB=night.db
show python3 examples/make_night.py night.jsonl
show tracemine ingest night.jsonl
show tracemine stats
show tracemine mine
show tracemine compare 0.3.0 0.4.0
show tracemine propose --out night-proposals --limit 3

say "2. The loop, on ten small cases with real builds and tests. The agents are scripted."
export TRACEMINE_DB=loop.db
options=(--trials 3 -j 2)
isolation="each in a bubblewrap sandbox"
if ! reason=$(tracemine --db probe.db run examples/small-fixes --case cart \
    --harness examples/harnesses/scripted-2.yaml 2>&1); then
    [[ $reason == *"sandbox cannot start"* ]] || { echo "$reason" >&2 && exit 1; }
    printf '\n%s\n\n%s\n' "$reason" "These agents are scripted, so the demo goes on with --sandbox none."
    options+=(--sandbox none)
    isolation="without a sandbox, as bubblewrap cannot start here"
fi
rm -f probe.db*

show tracemine run examples/small-fixes --harness examples/harnesses/scripted-1.yaml "${options[@]}"
show tracemine mine
show tracemine propose
proposal=$(tracemine sql --format csv "SELECT proposal_id FROM proposals JOIN patterns
    USING (pattern_id) WHERE title LIKE '%No rule to make target%'" | tail -n 1 | tr -d '\r')

say "3. A person acts on $proposal: scripted-2 has a guide that names the test command."
show tracemine proposals accept "$proposal"
show tracemine run examples/small-fixes --harness examples/harnesses/scripted-2.yaml "${options[@]}"
show tracemine compare scripted-1 scripted-2
show tracemine gate scripted-1 scripted-2 --policy examples/small-fixes/gate.yaml
show tracemine proposals verify "$proposal" scripted-1 scripted-2

say "Done. The trials ran $isolation."
echo "The stores and proposals are in build/demo. Try: build/tracemine --db build/demo/loop.db runs"
