#!/bin/bash
# One shard of a search for each task of a job array. The folder must be one that all the nodes share.
#
#   sbatch --array=1-100 array.sbatch garden.in 100
#   gridwave merge parts/*.part
#
# If merge names shards that are missing or unfinished, submit those again, as in --array=7,20-22.
# Each goes on from its checkpoint.
#SBATCH --job-name=gridwave
#SBATCH --ntasks=1
set -euo pipefail

garden=${1:?give the garden}
shards=${2:?give the number of shards}
shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array}

mkdir -p parts
exec gridwave search "$garden" --jobs "${SLURM_CPUS_PER_TASK:-1}" --shard "$shard/$shards" \
    --checkpoint "parts/$shard.checkpoint" -o "parts/$shard.part"
