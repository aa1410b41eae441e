# Where shards save their stores, and the merge leaves night.db and report.html. Apply it once.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tracemine-nights
spec:
  # Set storageClassName to a class that many nodes can mount, with ID-mapped mounts: not NFS.
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 50Gi}
