#!/usr/bin/env bash
# usage: slurm/submit.sh [--OPTION=VALUE]... JOB ARGUMENT...
#
# Submits a job and prints its id. JOB and its arguments are those of diagrade:
#   build, report      on a CPU node
#   train, evaluate    on GPUs; a config's grid becomes an array, with a task for each cell
#   serve              evaluate, through a vLLM server that the job starts and stops; a grid
#                      becomes an array, with a task for each model and its adapters
#   sweep FILE         an array, with a task for each trial; needs no W&B server
#   agent SWEEP_ID     a W&B agent for one trial; --array=1-N gives N trials
#   doctor             on a GPU node
#
#   --gpus-per-node=N  1 by default. 0 is a CPU job, as for a model behind HTTP.
#   --test-only        Check the job and print its run folders, without submitting it.
# Any other option goes to sbatch, such as --nodes=2 or --time=4:00:00.
set -euo pipefail
if [[ ${1:---help} == --help ]]; then
    sed -n '2,/^set /s/^# \{0,1\}//p' "$0"
    exit
fi
source "$(dirname "$0")/common.sh"

names_a_model() {
    local argument previous=
    for argument; do
        [[ $argument == --model || $argument == --model=* ]] && return
        if [[ $previous == --config || $argument == --config=* ]]; then
            grep -Eqs '^[^#]*\bmodel"? *:' "${argument#--config=}" && return
        fi
        previous=$argument
    done
    return 1
}

# A job whose warning is due as soon as it starts would do nothing but requeue itself.
check_time() {
    [[ $1 =~ ^(([0-9]+):)?([0-9]+):([0-9]+)$ || $1 =~ ^(())([0-9]+)()$ ]] || return 0
    local part=("${BASH_REMATCH[@]}")
    local seconds=$((10#0${part[2]} * 3600 + 10#0${part[3]} * 60 + 10#0${part[4]}))
    ((seconds == 0 || seconds >= 2 * WARNING_SECONDS)) ||
        die "The time limit $1 leaves too little before the job is told to stop. Give at least" \
            "$((2 * WARNING_SECONDS)) seconds, or lower WARNING_SECONDS in slurm/site.sh."
}

gpus='' time=$TIME_LIMIT test_only='' given=()
while [[ ${1:-} == -* ]]; do
    case $1 in
    --gpus-per-node=*) gpus=${1#*=} ;;
    --gpus=* | --gres=gpu* | --gpus-per-task=* | --ntasks=*)
        die "$1 wouldn't give each GPU its own task. Use --gpus-per-node=N and --nodes=M." ;;
    --time=*) time=${1#*=} ;;
    --test-only) test_only=yes ;;
    *) given+=("$1") ;;
    esac
    shift
done
job=${1:-}
case $job in
build | report) gpus=${gpus:-0} ;;
train | evaluate | serve | sweep | agent | doctor) gpus=${gpus:-1} ;;
*) die "'$job' isn't a job. Choose from: build, train, evaluate, serve, sweep, agent, report," \
    "doctor. Write the options before it as --OPTION=VALUE." ;;
esac
shift
[[ $gpus =~ ^[0-9]+$ ]] || die "--gpus-per-node needs a number. Set GPU_TYPE in slurm/site.sh."
check_time "$time"
for argument; do
    [[ ! $argument =~ ^--trainer\.(devices|num_nodes)(=|$) ]] ||
        die "The job sets ${argument%%=*} itself. Give --gpus-per-node=N and --nodes=M before '$job'."
done

# Listing the runs also refuses a mistaken option now, and not after a wait in the queue.
script=job.sbatch line=("$job" "$@") runs=''
ranks=(--trainer.devices=1 --trainer.num_nodes=1) # The job adds these flags, which a grid heeds.
case $job in
train | evaluate | serve)
    if ((gpus)) && [[ -n $GPU_MODEL ]] && ! names_a_model "$@"; then
        echo "No model is named, so the job takes $GPU_MODEL." >&2
        line=("$job" "--config=$GPU_MODEL" "$@")
    fi
    if [[ $job == serve ]]; then
        command -v "$VLLM" >/dev/null || die "'$VLLM' isn't a program. Set VLLM in slurm/site.sh."
        [[ " ${given[*]-} " != *" --nodes="* ]] || die "A server runs on one node. Drop --nodes."
        ranks=()
        line=(serve "--vllm.program=$VLLM" "--vllm.gpus=$((gpus ? gpus : 1))"
            ${ARRAY_AT_ONCE:+"--vllm.runs_at_once=$ARRAY_AT_ONCE"} "${line[@]:1}")
    fi
    runs=$(diagrade cells "${line[@]}" ${ranks[@]+"${ranks[@]}"})
    ;;
sweep)
    line=(sweep run "$@")
    runs=$(diagrade sweep list "$@" "${ranks[@]}")
    ;;
agent)
    [[ ${1:-} == ?*/?*/?* ]] ||
        die "agent needs ENTITY/PROJECT/SWEEP_ID, which 'wandb sweep FILE' prints."
    [[ $NODES_ONLINE == yes ]] ||
        die "An agent must reach W&B, but NODES_ONLINE is no. Use 'slurm/submit.sh sweep FILE'."
    script=agent.sbatch line=("$@")
    ;;
esac

options=("--job-name=diagrade-$job" --export=ALL --nodes=1 --requeue --open-mode=append)
options+=("--signal=B:USR1@$WARNING_SECONDS" ${time:+"--time=$time"} ${ACCOUNT:+"--account=$ACCOUNT"})
if ((gpus)); then
    partition=$GPU_PARTITION cores=$GPU_TASK_CORES memory=$GPU_TASK_MEMORY_MB tasks=$gpus
    options+=("--gres=gpu:${GPU_TYPE:+$GPU_TYPE:}$gpus")
else
    partition=$CPU_PARTITION cores=$CPU_TASK_CORES memory=$CPU_TASK_MEMORY_MB tasks=1
fi
options+=(${partition:+"--partition=$partition"} ${memory:+"--mem=$((memory * tasks))M"})
[[ $job != serve ]] || cores=${cores:+$((cores * tasks))} tasks=1 # One server has all the GPUs.
options+=("--ntasks-per-node=$tasks" ${cores:+"--cpus-per-task=$cores"})
count=$(cut -f1 <<<"$runs" | sort -u | wc -l)
if ((count > 1)); then
    options+=("--array=0-$((count - 1))${ARRAY_AT_ONCE:+%$ARRAY_AT_ONCE}")
fi
options+=(${MORE_OPTIONS[@]+"${MORE_OPTIONS[@]}"} ${given[@]+"${given[@]}"})
log=%x-%j.log
[[ " ${options[*]}" != *" --array="* ]] || log=%x-%A_%a.log

command -v sbatch >/dev/null || die "sbatch isn't on the PATH. Run this on the cluster's login node."
mkdir -p "$LOGS" # SLURM would fail the job without a word.
export DIAGRADE_SLURM=$ROOT/slurm
id=$(sbatch --parsable ${test_only:+--test-only} "--output=$LOGS/$log" "${options[@]}" \
    "$DIAGRADE_SLURM/$script" "${line[@]}")
if [[ -n $test_only ]]; then
    [[ -z $runs ]] || cut -f2 <<<"$runs"
else
    echo "Submitted $job as job ${id%%;*}. Its logs are in $LOGS." >&2
    echo "${id%%;*}"
fi
