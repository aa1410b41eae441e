#!/usr/bin/env bash
# Runs a night in kubectl's current namespace. Kubernetes has no dependencies between Jobs, so this
# waits for the shards and then starts the merge. Run it again to go on waiting, or to finish a
# night that is not whole.
set -euo pipefail

if [ $# != 3 ] || ! [[ $2 =~ ^[a-z0-9]([-a-z0-9]{0,38}[a-z0-9])?$ && $3 =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: submit.sh IMAGE BATCH SHARDS" >&2
    echo "BATCH goes into the Jobs' names: up to 40 small letters, digits and hyphens." >&2
    exit 2
fi
export IMAGE=$1 BATCH=$2 SHARDS=$3

# Prints Complete or Failed once all pods of the Job have ended.
ending_of() {
    kubectl get job "$1" --ignore-not-found \
        -o jsonpath='{.status.conditions[?(@.status=="True")].type}' | grep -owE 'Complete|Failed'
}

# run_job MANIFEST NAME
run_job() {
    if ending_of "$2" >/dev/null; then kubectl delete job "$2"; fi
    # shellcheck disable=SC2016 # envsubst takes the names to replace
    envsubst '$IMAGE $BATCH $SHARDS' <"$(dirname "$0")/$1" | kubectl apply -f -
    until ending=$(ending_of "$2"); do
        [ -n "$(kubectl get job "$2" --ignore-not-found -o name || echo unreachable)" ] || exit 2
        sleep 5
    done
    echo "$2: $ending"
}

run_job shards.yaml "tracemine-$BATCH"
run_job merge.yaml "tracemine-$BATCH-merge"
kubectl logs "job/tracemine-$BATCH-merge" || true
[ "$ending" = Complete ] || exit 2
