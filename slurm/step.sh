# shellcheck shell=bash
# Sourced by the batch scripts: running a command on every task, and requeueing it once stopped.

# The signals that come while no step runs are remembered.
warned='' step=''
trap 'warned=${warned:-$SECONDS}; [[ -z $step ]] || kill -USR1 "$step" 2>/dev/null || true' USR1
# SLURM sends SIGTERM to the tasks too. If this shell ended, they would be killed as they save.
trap : TERM

source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# One task of an array has the array's own SLURM_JOB_ID, which would stand for all of them.
JOB=$SLURM_JOB_ID
[[ -z ${SLURM_ARRAY_TASK_ID:-} ]] || JOB=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
# shellcheck disable=SC2034
RANKS=("--trainer.devices=$SLURM_NTASKS_PER_NODE" "--trainer.num_nodes=$SLURM_JOB_NUM_NODES")
if [[ $NODES_ONLINE == no ]]; then
    export HF_HUB_OFFLINE=1 WANDB_MODE=offline
fi
export PYTHONUNBUFFERED=1 OMP_NUM_THREADS=${OMP_NUM_THREADS:-${SLURM_CPUS_PER_TASK:-1}}

# Runs the command, and ends the job with its status.
run_step() {
    local status=0
    echo "$(date '+%F %T') job $JOB, start $((${SLURM_RESTART_COUNT:-0} + 1)): $*" >&2
    [[ -z $warned ]] || requeue 138
    # Ranks stop at different times, so task.sh ends the others only after a real failure.
    srun --kill-on-bad-exit=0 --wait=0 ${SLURM_CPUS_PER_TASK:+"--cpus-per-task=$SLURM_CPUS_PER_TASK"} \
        bash "$ROOT/slurm/task.sh" "$JOB" "$@" &
    step=$!
    while kill -0 "$step" 2>/dev/null; do
        # A job that reaches its limit is over for good. The last checkpoint is better than that.
        if [[ -n $warned ]] && ((SECONDS - warned > WARNING_SECONDS * 4 / 5)); then
            echo "The job hasn't stopped in time, so it will go on from its last save." >&2
            requeue 138
        fi
        sleep 1 || true
    done
    wait "$step" || status=$?
    if ((status == 138 || status == 143)) || [[ $status != 0 && -n $warned ]]; then
        requeue "$status"
    fi
    exit "$status"
}

requeue() {
    local state
    for _ in 1 2 3 4 5; do # A busy controller drops requests.
        if state=$(squeue --noheader --jobs="$JOB" --format=%T); then
            # Otherwise it was cancelled, which must last, or SLURM is requeueing it already.
            [[ $state == RUNNING ]] || exit "$1"
            ((${SLURM_RESTART_COUNT:-0} < MAX_REQUEUES)) ||
                die "The job has been restarted $MAX_REQUEUES times. Submit it again to go on," \
                    "or raise --time or MAX_REQUEUES."
            echo "Requeueing job $JOB." >&2
            scontrol requeue "$JOB" && exit "$1"
        fi
        sleep 3 || true
    done
    die "SLURM wouldn't requeue job $JOB. Submit the same command again to resume it."
}
