#!/usr/bin/env bash
# Submits a night as a Slurm array, and a merge that follows it however it ends.
set -euo pipefail

usage() {
    cat <<'TEXT'
Usage: submit.sh --suite FOLDER --harness FILE... [OPTION...] [-- OPTION OF `tracemine run`...]
  --harness FILE  what to test; give it twice to compare two
  --trials N      run each case N times (default: 1)
  --shards N      the number of array tasks (default: 4)
  --batch NAME    the night's name (default: the time); name an earlier one to finish it
  --out FOLDER    shared by all nodes; the night goes into FOLDER/NAME (default: nights)
Resources are set in shard.sbatch. Variables such as SBATCH_PARTITION hold for both jobs.
TEXT
}

options=$(getopt --name submit.sh -o h --long help,suite:,harness:,trials:,shards:,batch:,out: -- "$@") ||
    exit 2
eval set -- "$options"
suite='' harnesses=() trials=1 shards=4 batch=$(date -u +%Y-%m-%dT%H%M%SZ) out=nights
while [ "$1" != -- ]; do
    case "$1" in
        --suite) suite=$2 ;;
        --harness) harnesses+=(--harness "$2") ;;
        --trials) trials=$2 ;;
        --shards) shards=$2 ;;
        --batch) batch=$2 ;;
        --out) out=$2 ;;
        *) usage && exit ;;
    esac
    shift 2
done
shift
if [ -z "$suite" ] || [ ${#harnesses[@]} = 0 ]; then
    usage >&2
    exit 2
fi

# A mistake shows now, not after hours in the queue.
run=("$suite" "${harnesses[@]}" --trials "$trials" --batch "$batch" "$@")
tracemine run "${run[@]}" --shard "1/$shards" --check

here=$(dirname "$(realpath "$0")")
scripts=$here/../shards
folder=$(realpath -m "$out/$batch")
mkdir -p "$folder"
logs=${folder//%/%%}

# With several clusters, --parsable prints "ID;CLUSTER".
array=$(sbatch --parsable --array "1-$shards" --output "$logs/shard-%a.log" \
    "$here/shard.sbatch" "$scripts" "$folder" "$shards" "${run[@]}")
merge=$(sbatch --parsable --dependency "afterany:${array%;*}" --output "$logs/merge.log" \
    --job-name tracemine-merge --mem 1G --time 1:00:00 \
    "$scripts/merge.sh" "$folder" "$shards" "--require=$batch")
echo "Submitted shards as job ${array%;*} and their merge as job ${merge%;*}, for $folder"
