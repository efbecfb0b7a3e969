#!/bin/sh
#SBATCH --job-name=quadrille
#SBATCH --array=@@
#SBATCH --cpus-per-task=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=quadrille-%A_%a.log
#
# Add your site's partition, time and memory. Submit this with sbatch, or submit just the unfinished
# parts with `quadrille work PLAN --submit`. Arguments go to `quadrille work`. A task that is
# stopped saves its work, and goes on from there when it is submitted again. If the program has
# moved, set QUADRILLE.
plan=@@
program=@@

# A plan may be copied or moved, so the one beside this script comes first. Slurm runs a copy of the
# script, and scontrol gives the path that was submitted, which may have arguments after it.
if [ -z "$QUADRILLE_PLAN" ]; then
    submitted=${SLURM_JOB_ID:+$(scontrol show job "$SLURM_JOB_ID" | sed -n '/^ *Command=/{s///p;q;}')}
    for script in "$0" "$submitted" "${submitted%% --*}"; do
        if [ -f "$script" ] && [ -d "$(dirname -- "$script")/parts-0" ]; then
            plan=$(dirname -- "$script")
        fi
    done
fi

# By default Slurm allows no array index of this size, so task T counts parts T, T + stride and so
# on. An array that goes past it names every part itself.
stride=@@
if [ "${SLURM_ARRAY_TASK_MAX:-0}" -lt "$stride" ]; then
    set -- --stride "$stride" "$@"
fi
exec "${QUADRILLE:-$program}" work "${QUADRILLE_PLAN:-$plan}" --part "$SLURM_ARRAY_TASK_ID" \
    --threads "${SLURM_CPUS_PER_TASK:-1}" --progress "$@"
