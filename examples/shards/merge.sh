#!/usr/bin/env bash
# Joins what run.sh saved into FOLDER/night.db and FOLDER/report.html:
#   merge.sh FOLDER N [OPTION OF `tracemine merge`...]
# If a shard did not finish, it keeps what there is, names the shard and exits with status 2.
# A shard that --max-time or --max-cost stopped ends well: give --require BATCH to catch that too.
set -euo pipefail

folder=${1:?name the shared folder} shards=${2:?give the number of shards}
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

status=0 stores=()
for ((shard = 1; shard <= shards; shard++)); do
    name=shard-$shard-of-$shards
    if [ ! -f "$folder/$name.done" ]; then
        echo "Shard $shard of $shards did not finish. Submit the same batch again." >&2
        status=2
    fi
    if [ -f "$folder/$name.db" ]; then
        cp "$folder/$name.db" "$work"
        stores+=("$work/$name.db")
    fi
done
[ ${#stores[@]} -gt 0 ] || exit 2

# An earlier night.db may hold labels and proposals.
[ ! -f "$folder/night.db" ] || cp "$folder/night.db" "$work"
tracemine --db "$work/night.db" merge "$@" "${stores[@]}" || status=$?
cp "$work/night.db" "$folder/night.part"
sync "$folder/night.part"
mv "$folder/night.part" "$folder/night.db"
tracemine --db "$work/night.db" report --out "$folder/report.html"
exit "$status"
