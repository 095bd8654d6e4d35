#!/usr/bin/env bash
# Runs `diagrade ARGUMENT...` on each of the job's tasks. slurm/submit.sh submits it.
set -euo pipefail
# shellcheck source=step.sh
source "${DIAGRADE_SLURM:?Submit this job with slurm/submit.sh}/step.sh"

index=${SLURM_ARRAY_TASK_ID:-}
case $1 in
train | evaluate) run_step diagrade "$@" "${RANKS[@]}" ${index:+"--cell=#$index"} ;;
serve) run_step diagrade "$@" ${index:+"--only_model=$index"} ;;
sweep) run_step diagrade "$@" "${RANKS[@]}" ${index:+"--trial=$index"} ;;
*) run_step diagrade "$@" ;;
esac
