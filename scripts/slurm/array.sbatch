#!/bin/bash
# One shard of a search for each task of a job array. The folder must be one that all the nodes share.
#
#   sbatch --array=1-100 array.sbatch GARDEN SHARDS [OFFSET [GRIDWAVE]]
#   gridwave merge parts/*.part
#
# A task runs the shard OFFSET past its index, since Slurm's indices end at 1000 by default: for 2500 shards,
# submit --array=1-1000 with the offsets 0 and 1000, and --array=1-500 with 2000.
#
# With --export=NONE, your PATH is not passed on. Give the program's path as GRIDWAVE, unless it is in
# ~/.cargo/bin or in this folder.
#
# If merge names shards that are missing or unfinished, submit those again, as in --array=7,20-22.
# Each goes on from its part.
#SBATCH --job-name=gridwave
#SBATCH --ntasks=1
set -euo pipefail

garden=${1:?give the garden}
shards=${2:?give the number of shards}
shard=$((${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array} + ${3:-0}))
PATH=${PATH:-/usr/local/bin}:/usr/bin:/bin:~/.cargo/bin:$PWD
gridwave=$(command -v "${4:-gridwave}") || {
    echo "${4:-gridwave} is not to be found on this node: give its path as the fourth argument" >&2
    exit 2
}

mkdir -p parts
exec "$gridwave" search "$garden" --jobs "${SLURM_CPUS_ON_NODE:-1}" --shard "$shard/$shards" -o "parts/$shard.part"
