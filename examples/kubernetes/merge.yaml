# Joins the shards' stores. It runs no agent, so it needs no keys and no sandbox.
apiVersion: batch/v1
kind: Job
metadata:
  name: tracemine-${BATCH}-merge
spec:
  backoffLimit: 2
  podFailurePolicy:
    rules:
      - action: FailJob # a shard is missing, which another try would not change
        onExitCodes: {operator: In, values: [2]}
  activeDeadlineSeconds: 3600
  ttlSecondsAfterFinished: 604800
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: merge
          image: "${IMAGE}"
          command: [/opt/shards/merge.sh, "/nights/${BATCH}", "${SHARDS}", "--require=${BATCH}"]
          resources:
            requests: {cpu: "1", memory: 512Mi, ephemeral-storage: 2Gi}
            limits: {cpu: "2", memory: 1Gi, ephemeral-storage: 20Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: local, mountPath: /tmp}
            - {name: nights, mountPath: /nights}
      volumes:
        - {name: local, emptyDir: {}}
        - {name: nights, persistentVolumeClaim: {claimName: tracemine-nights}}
