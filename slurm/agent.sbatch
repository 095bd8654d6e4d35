#!/usr/bin/env bash
# Runs one trial of the W&B sweep $1, with the other arguments added. slurm/submit.sh submits it.
#
# The agent only stores its trial in a file, and the job runs it from there. So a trial may have
# several ranks, its failure is the job's, and a requeued job resumes it and asks for no other.
set -euo pipefail
# shellcheck source=step.sh
source "${DIAGRADE_SLURM:?Submit this job with slurm/submit.sh}/step.sh"

trial=$LOGS/trial-$JOB.json
((${SLURM_RESTART_COUNT:-0})) || rm -f "$trial" # SLURM's ids come round again.
if [[ ! -f $trial ]]; then
    mkdir -p "$LOGS"
    DIAGRADE_TRIAL_FILE=$trial WANDB_DIR=$(realpath "$LOGS") wandb agent --count 1 "$1" &
    agent=$!
    trap 'kill "$agent" 2>/dev/null || true' EXIT
    while [[ ! -f $trial ]] && kill -0 "$agent" 2>/dev/null; do
        sleep 1 || true
    done
    if [[ ! -f $trial ]]; then
        wait "$agent" || die "The agent failed. Check the sweep's id, and 'diagrade doctor --online'."
        die "The agent gave no trial. Either the sweep is over, or its command doesn't begin with" \
            "'diagrade sweep trial', as those in configs/sweep do."
    fi
fi
run_step diagrade sweep resume "$trial" "${@:2}" "${RANKS[@]}"
