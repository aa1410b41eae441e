#!/usr/bin/env bash
# Runs one shard under any scheduler:  run.sh FOLDER I/N SUITE --batch NAME [OPTION...]
# SQLite's write-ahead log does not work on a network file system, so the store lives under $TMPDIR
# and only whole copies go to the shared FOLDER. Started again, on any node, it goes on from there.
set -euo pipefail

folder=${1:?name the shared folder} shard=${2:?give the shard as I/N}
shift 2
saved=$folder/shard-${shard/\//-of-}
mkdir -p "$folder"
if [ -n "$(find "$folder" -name 'shard-*.db' ! -name "*-of-${shard#*/}.db")" ]; then
    echo "$folder holds a night with another number of shards, whose trials would run twice" >&2
    exit 2
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -f "$saved.done"
[ ! -f "$saved.db" ] || cp "$saved.db" "$work/live.db"

# `merge` gives a whole copy of a store that is being written, or whose writer was killed.
save() {
    [ -f "$work/live.db" ] && tracemine --db "$work/copy.db" merge "$work/live.db" >/dev/null &&
        cp "$work/copy.db" "$saved.part" && sync "$saved.part" && mv "$saved.part" "$saved.db"
}

tracemine --db "$work/live.db" run "$@" --shard "$shard" --resume &
runner=$!
trap 'kill "$runner" 2>/dev/null || true' TERM INT
while kill -0 "$runner" 2>/dev/null; do
    # Waits for the runner's end or the next copy. In the background, so that a signal is seen.
    timeout "${SAVE_EVERY_SECONDS:-300}" tail --pid "$runner" -s 0.1 -f /dev/null &
    wait $! || save || echo "shard $shard: could not save to $folder; going on" >&2
done

trap '' TERM INT
status=0
wait "$runner" || status=$?
save || status=2
[ "$status" != 0 ] || touch "$saved.done"
exit "$status"
