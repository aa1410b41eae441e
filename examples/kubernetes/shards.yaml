# One pod for each shard. submit.sh fills in the values in braces.
apiVersion: batch/v1
kind: Job
metadata:
  name: tracemine-${BATCH}
spec:
  completionMode: Indexed
  completions: ${SHARDS}
  parallelism: ${SHARDS}
  backoffLimitPerIndex: 2 # a shard that keeps failing does not stop the others
  podReplacementPolicy: Failed # the old pod has saved its store before the new one reads it
  podFailurePolicy:
    rules:
      - action: Ignore # an eviction or a preemption uses up no retry
        onPodConditions: [{type: DisruptionTarget}]
  activeDeadlineSeconds: 28800
  ttlSecondsAfterFinished: 604800
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 120 # to stop the trials and save the store
      automountServiceAccountToken: false
      enableServiceLinks: false
      hostUsers: false # needed for procMount; no user of the pod is a user of the node
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
      containers:
        - name: shard
          image: "${IMAGE}"
          # Indexes count from 0 and shards from 1. To Kubernetes, $$ is one dollar sign.
          command:
            - bash
            - -c
            - exec /opt/shards/run.sh "$1" "$$((JOB_COMPLETION_INDEX + 1))/${SHARDS}" "${@:2}"
            - shard
          args:
            - /nights/${BATCH}
            - small-fixes # these paths start at the folder that was copied into the image
            - --harness=harnesses/scripted-1.yaml
            - --harness=harnesses/scripted-2.yaml
            - --batch=${BATCH}
            - --trials=5
            - --jobs=2
          # An agent gets only those of these variables that its harness file lists under `env`.
          envFrom:
            - secretRef: {name: tracemine-keys}
          resources:
            requests: {cpu: "2", memory: 4Gi, ephemeral-storage: 10Gi}
            limits: {cpu: "2", memory: 4Gi, ephemeral-storage: 20Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
            # Bubblewrap makes namespaces, mounts in them, and mounts a fresh /proc. A runtime's
            # default seccomp profile, AppArmor profile and masks on /proc each forbid one of those.
            seccompProfile: {type: Unconfined}
            appArmorProfile: {type: Unconfined}
            procMount: Unmasked
          volumeMounts:
            - {name: local, mountPath: /tmp}
            - {name: nights, mountPath: /nights}
      volumes:
        - {name: local, emptyDir: {}} # the live store and the workspaces
        - {name: nights, persistentVolumeClaim: {claimName: tracemine-nights}}
