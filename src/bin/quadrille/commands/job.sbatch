#!/bin/sh
#SBATCH --job-name=quadrille
#SBATCH --array=@@
#SBATCH --cpus-per-task=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=quadrille-%A_%a.log
#
# Submit this with sbatch, adding your site's partition, time and memory. A task that is stopped saves its work, and
# goes on from there when it is submitted again. If the plan or the program has moved, set QUADRILLE_PLAN or QUADRILLE.
plan=@@
program=@@
exec "${QUADRILLE:-$program}" work "${QUADRILLE_PLAN:-$plan}" --part "$SLURM_ARRAY_TASK_ID" \
    --threads "${SLURM_CPUS_PER_TASK:-1}" --progress "$@"
