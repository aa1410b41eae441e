#!/usr/bin/env bash
# Starts a one-node Slurm, runs a night on it with one shard requeued and one cancelled, and
# compares that with a local run. Its agents must be deterministic:  check.sh [SUITE HARNESS...]
# Needs root, tracemine on PATH, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
set -euo pipefail

# Only loopback exists in there, and every daemon dies with this script.
[ -n "${CHECK_IS_INSIDE:-}" ] ||
    CHECK_IS_INSIDE=1 exec unshare --net --pid --fork --mount-proc --kill-child "$0" "$@"
ip link set lo up
# Slurm resolves names with AI_ADDRCONFIG, which finds nothing while 127.0.0.1 is the only address.
ip address add 127.0.0.2/8 dev lo

here=$(dirname "$(realpath "$0")")
[ $# -gt 0 ] || set -- "$here/../small-fixes" "$here"/../harnesses/scripted-[12].yaml
suite=$(realpath "$1") night=(--trials 3 --batch check)
for harness in "${@:2}"; do night+=(--harness "$(realpath "$harness")"); done

work=$(mktemp -d)
clean_up() {
    [ $? = 0 ] || tail "$work"/*.log "$work"/nights/*/*.log || true
    { jobs -p | xargs -r kill -KILL; wait; } 2>/dev/null || true
    rm -rf "$work"
}
trap clean_up EXIT
cd "$work"
export SLURM_CONF=$work/slurm.conf SAVE_EVERY_SECONDS=0.2

eventually() {
    local deadline=$((SECONDS + 600))
    until "$@"; do
        [ $SECONDS -lt $deadline ] || { echo "FAILED: $*" && exit 1; }
        sleep 0.1
    done
}

expect() {
    "${@:2}" || { echo "FAILED: $1" && exit 1; }
    echo "ok: $1"
}

start_slurm() {
    cat >slurm.conf <<CONF
ClusterName=check
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$work/munge.socket,cred_expire=10
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName=localhost CPUs=4 RealMemory=16000
PartitionName=check Nodes=localhost Default=YES
CONF
    mkdir state spool
    mungekey --create --keyfile munge.key
    munged --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
        --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" --log-file "$work/munge.log"
    slurmctld -D >slurmctld.log 2>&1 &
    slurmd -D -N localhost >slurmd.log 2>&1 &
    sinfo --version
}

submit() { "$here/submit.sh" --suite "$suite" "${night[@]}" --shards 3; }
is_idle() { [ -z "$(squeue --noheader)" ]; }
has_saved_a_verdict() {
    cp "nights/check/shard-$1-of-3.db" peek.db 2>/dev/null && outcomes peek.db | grep -qE ',(pass|fail)$'
}
outcomes() {
    tracemine --db "$1" sql --format csv "SELECT suite, case_id, case_version, harness,
        harness_version, trial, outcome FROM runs ORDER BY case_id, harness, trial"
}

start_slurm
submit
array=$(squeue --noheader --name tracemine-shard --format %F | sort -u)
scancel "${array}_3"
eventually has_saved_a_verdict 1
scontrol requeue "${array}_1"
eventually is_idle
cat nights/check/merge.log
expect "the requeued shard went on where it was" grep Resumed nights/check/shard-1.log
expect "the merge names the cancelled shard, and no other" \
    test "$(grep -o '^Shard [0-9]*' nights/check/merge.log)" = "Shard 3"
expect "the merge requires the whole night" grep '^--require' nights/check/merge.log

submit
eventually is_idle
expect "submitting again makes the night whole" \
    test -z "$(grep -E '^(Shard|--require|tracemine:)' nights/check/merge.log)"
tracemine --db local.db run "$suite" "${night[@]}" --jobs 2
expect "the same cases and outcomes as a local run" diff <(outcomes local.db) <(outcomes nights/check/night.db)
expect "some of them passed" grep -q ,pass <(outcomes local.db)
