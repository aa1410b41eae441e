#!/usr/bin/env bash
#SBATCH --job-name=tracemine-shard
#SBATCH --cpus-per-task=2
#SBATCH --mem-per-cpu=2G
#SBATCH --time=6:00:00
#SBATCH --signal=B:TERM@120
#SBATCH --requeue
#SBATCH --open-mode=append
# One task of the array that submit.sh makes. The signal leaves time to save before the time limit.
# Slurm runs a copy of this file, so it is told where the other scripts are.
set -euo pipefail

scripts=$1 folder=$2 shards=$3
shift 3
exec "$scripts/run.sh" "$folder" "$SLURM_ARRAY_TASK_ID/$shards" --jobs "$SLURM_CPUS_PER_TASK" "$@"
