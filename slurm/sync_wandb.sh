#!/usr/bin/env bash
# usage: slurm/sync_wandb.sh FOLDER...
#
# Uploads the offline W&B segments of every run in the folders, oldest first. Run it where W&B can
# be reached, as often as you like: it leaves out what is uploaded, and runs that are going on.
set -euo pipefail
if [[ ${1:---help} == --help ]]; then
    sed -n '2,/^set /s/^# \{0,1\}//p' "$0"
    exit
fi
source "$(dirname "$0")/common.sh"
unset WANDB_MODE

is_synced() {
    local marks=("$1"/*.wandb.synced)
    [[ -e ${marks[0]} ]]
}

sync_run() {
    local segment logs status=0
    [[ ! -e $1/.lock ]] || flock --shared --nonblock --conflict-exit-code 75 "$1/.lock" true ||
        status=$?
    if ((status == 75)); then
        echo "$1 is still running, so it is left for later." >&2
        return
    fi
    for segment in "$1"/wandb/offline-run-*; do # Their names begin with their times.
        logs=("$segment"/*.wandb)
        # A start that was killed at once leaves an empty log, which W&B can't read.
        if [[ ! -s ${logs[0]} ]] || is_synced "$segment"; then
            continue
        fi
        # wandb may exit with 0 after a failed upload, so its own mark is what counts.
        if ! wandb sync "$segment" </dev/null || ! is_synced "$segment"; then
            failed+=("$segment")
            return # The last segment uploaded decides a run's summary, so keep their order.
        fi
        synced=$((synced + 1))
    done
}

for folder; do
    [[ -d $folder ]] || die "$folder isn't a folder. Give run folders, or a folder that holds them."
done
synced=0 failed=()
trainings=() others=()
while IFS= read -r -d '' folder; do
    run=$(dirname "$folder")
    if [[ -d $run/adapter ]]; then trainings+=("$run"); else others+=("$run"); fi
done < <(find -H "$@" -type d -name wandb -prune -print0 | sort -zu)
# The first run to name an adapter makes its artifact, and only its training run has the weights.
for run in ${trainings[@]+"${trainings[@]}"} ${others[@]+"${others[@]}"}; do
    sync_run "$run"
done
echo "Segments uploaded: $synced"
((${#failed[@]} == 0)) ||
    die "These weren't uploaded: ${failed[*]}. Check 'diagrade doctor --online', and run this again."
