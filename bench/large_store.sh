#!/usr/bin/env bash
# Fills FOLDER/store.db with nights of 3,000 runs, unless it is there, and prints the CPU time and
# peak memory of commands on it as a Markdown table:  large_store.sh FOLDER [NIGHTS]
# A hundred nights take 3 GB. Needs GNU time.
set -euo pipefail
shopt -s inherit_errexit

root=$(dirname "$(realpath "$0")")/..
mkdir -p "${1:?name a folder for the store}"
cd "$1"
export PATH=$root/build:$PATH TRACEMINE_DB=store.db
echo "releaseGate: {quality: {overallSuccessDeltaMin: -0.05}}" >policy.yaml

# measure WORD...: one run's CPU seconds and peak KB. A gate's "no" and "cannot tell" are results.
measure() {
    command time --quiet -o usage -f '%U %S %M' tracemine "$@" >/dev/null || [[ $? = [13] ]]
    awk '{print $1 + $2, $3}' usage
}

median() { sort -n | sed -n 2p | awk '{printf "%.2f s, %d MB", $1, $2 / 1024}'; }
cell() { for _ in 1 2 3; do measure "$@"; done | median; }

add_night() {
    python3 "$root/examples/make_night.py" night.jsonl --cases 300 --steps 3 --night "$1"
    measure ingest night.jsonl
    rm night.jsonl
}

# row 'WORDS' [OPTION THAT MEANS ALL NIGHTS...]
row() {
    local words latest all
    read -ra words <<<"$1"
    latest=$(cell "${words[@]}" --batch latest)
    all=$(cell "${words[@]}" "${@:2}")
    echo "| \`${words[0]}\` | $latest | $all |"
}

[ -f store.db ] || for night in $(seq "${2:-100}"); do add_night "$night"; done >ingests
runs=$(tracemine sql --format csv "SELECT count(*) FROM runs" | tail -n 1 | tr -d '\r')
echo "$runs runs in $(($(stat -c %s store.db) / 1000000)) MB"
echo "Adding a night: $(head -n 3 ingests | median) at first, $(tail -n 3 ingests | median) at last"
printf '\n| Command | Last night | All nights |\n|---|--:|--:|\n'
row stats
row mine
row runs
row "compare 0.3.0 0.4.0" --pool
row "gate 0.3.0 0.4.0 --policy policy.yaml" --pool
row propose
row "report 0.3.0 0.4.0" --pool
echo "| \`report --out\` | $(cell report --out report.html) | |"
