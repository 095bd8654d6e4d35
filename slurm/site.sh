# shellcheck shell=bash disable=SC2034
# All that depends on the cluster. Edit this file, or put the lines that differ in a file of your
# own and name it in DIAGRADE_SITE. An empty value leaves the choice to SLURM.

ACCOUNT=
GPU_PARTITION=
CPU_PARTITION=
GPU_TYPE=       # As in --gres=gpu:TYPE:1, such as a100.
MORE_OPTIONS=() # For every job, such as (--qos=normal --mail-type=FAIL).

# A job has one task for each GPU.
GPU_TASK_CORES=8
GPU_TASK_MEMORY_MB=64000
CPU_TASK_CORES=16
CPU_TASK_MEMORY_MB=32000

TIME_LIMIT=24:00:00
WARNING_SECONDS=300 # So long before its limit, a job saves its work and is requeued.
MAX_REQUEUES=30     # After so many restarts, a job no longer requeues itself.
ARRAY_AT_ONCE=8     # The most tasks of one array, or runs on one server, that run together.

NODES_ONLINE=yes # With no, jobs use what `diagrade fetch` has stored, and log to W&B offline.
LOGS=runs/logs   # On a file system that the nodes share.
GPU_MODEL=$ROOT/configs/model/qwen2_5_vl_7b.yaml # For a GPU job that names no model.
VLLM=vllm # For `serve`. It needs its own environment, as in VLLM=$HOME/vllm/bin/vllm.

# Puts `diagrade` and `wandb` on the PATH, on login and compute nodes alike. This is also the place
# for `module load`, HF_HOME and NCCL's variables.
activate() {
    export PATH=$ROOT/.venv/bin:$PATH
}
