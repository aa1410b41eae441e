#!/usr/bin/env bash
# Has a real API server and Job controller take submit.sh's Jobs. There is no node, so no pod runs:
# this script reports how each pod ended, as a kubelet would.
# Needs root, and on PATH: etcd, kube-apiserver, kube-controller-manager, kubectl, openssl, envsubst.
set -euo pipefail

# Only loopback exists in there, and every daemon dies with this script.
[ -n "${CHECK_IS_INSIDE:-}" ] ||
    CHECK_IS_INSIDE=1 exec unshare --net --pid --fork --mount-proc --kill-child "$0"
ip link set lo up

here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
clean_up() {
    [ $? = 0 ] || tail "$work"/*.log || true
    { jobs -p | xargs -r kill -KILL; wait; } 2>/dev/null || true
    rm -rf "$work"
}
trap clean_up EXIT
cd "$work"
export HOME=$work KUBECONFIG=$work/config

eventually() {
    local deadline=$((SECONDS + 120))
    until "$@" >last.log 2>&1; do
        [ $SECONDS -lt $deadline ] || { echo "FAILED: $*" && exit 1; }
        sleep 1
    done
}

start_control_plane() {
    local token
    token=$(openssl rand -hex 16)
    echo "$token,admin,admin,system:masters" >tokens.csv
    openssl genrsa -out accounts.key 2048
    etcd --data-dir etcd >etcd.log 2>&1 &
    kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address 127.0.0.1 \
        --advertise-address 127.0.0.1 --endpoint-reconciler-type none --cert-dir certificates \
        --service-cluster-ip-range 10.0.0.0/24 --token-auth-file tokens.csv \
        --authorization-mode RBAC --allow-privileged --service-account-issuer check \
        --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
        >apiserver.log 2>&1 &
    kubectl config set-cluster check --server https://127.0.0.1:6443 \
        --certificate-authority "$work/certificates/apiserver.crt"
    kubectl config set-credentials admin --token "$token"
    kubectl config set-context check --cluster check --user admin
    kubectl config use-context check
    eventually kubectl get --raw /readyz
    kube-controller-manager --kubeconfig config --controllers job,serviceaccount,garbagecollector \
        --leader-elect=false --secure-port 0 >controller.log 2>&1 &
    eventually kubectl get serviceaccount default
}

# end_pod SELECTOR STATUS: gives the one pending pod that matches this status.
end_pod() {
    local pod
    pod=$(kubectl get pods -l "$1" --field-selector status.phase=Pending -o name)
    [ -n "$pod" ] && kubectl patch "$pod" --subresource status -p "{\"status\": {$2}}"
}

end_shard() {
    eventually end_pod "batch.kubernetes.io/job-completion-index=$1" "$2"
}

expect() {
    [ "$2" = "$3" ] || { echo "FAILED: $1: expected '$2', got '$3'" && exit 1; }
    echo "ok: $1"
}

start_control_plane >/dev/null
kube-apiserver --version
kubectl apply -f "$here/volume.yaml"
# The variant for NFS that docs/scale.md describes.
sed -E '/^ *(hostUsers|procMount):/d; s/allowPrivilegeEscalation: false/privileged: true/' \
    "$here/shards.yaml" | IMAGE=tracemine-evals BATCH=nfs SHARDS=3 envsubst |
    kubectl apply --dry-run=server -f -

succeeded='"phase": "Succeeded"' failed='"phase": "Failed"'
evicted=$failed', "conditions": [{"type": "DisruptionTarget", "status": "True"}]'
merge=job-name=tracemine-check-merge

"$here/submit.sh" tracemine-evals check 3 >submit.log 2>&1 &
submission=$!
end_shard 0 "$succeeded"
for _ in 1 2 3; do
    end_shard 1 "$evicted"
    end_shard 2 "$failed"
done
expect "the merge waits for every shard" "" "$(kubectl get pods -l $merge -o name)"
end_shard 1 "$succeeded"
eventually end_pod $merge "$failed"', "containerStatuses": [{"name": "merge", "image": "",
    "state": {"terminated": {"exitCode": 2}}}]'
status=0
wait $submission || status=$?
expect "a shard has three tries, and evictions use up none" "0,1 2" \
    "$(kubectl get job tracemine-check -o jsonpath='{.status.completedIndexes} {.status.failedIndexes}')"
expect "the merge follows a failed shard, and its status is passed on" 2 $status

"$here/submit.sh" tracemine-evals check 3 >submit.log 2>&1 &
submission=$!
for index in 0 1 2; do end_shard $index "$succeeded"; done
eventually end_pod $merge "$succeeded"
status=0
wait $submission || status=$?
expect "the same batch can be submitted again" 0 $status
