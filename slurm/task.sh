#!/usr/bin/env bash
# usage: task.sh JOB COMMAND...
# One rank of a step. If it fails, the others are ended, since they would wait for it on idle GPUs.
job=$1
shift

"$@" &
command=$! stopped=''
# With proctrack/cgroup, SLURM signals only this shell.
trap 'stopped=138; kill -USR1 "$command" 2>/dev/null' USR1
trap 'stopped=143; kill -TERM "$command" 2>/dev/null' TERM
while kill -0 "$command" 2>/dev/null; do
    wait "$command" # A signal ends this early.
done
wait "$command"
status=$?
# The signal may have ended a helper process, or another rank, that this one then missed.
((status == 0)) || status=${stopped:-$status}

if ((SLURM_NTASKS > 1 && status != 0 && status != 138 && status != 143)); then
    echo "Rank $SLURM_PROCID failed with status $status, so all ranks are stopped." >&2
    scancel --signal=KILL "$job.$SLURM_STEP_ID"
fi
exit "$status"
