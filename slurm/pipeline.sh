#!/usr/bin/env bash
# usage: slurm/pipeline.sh STAGE [+ STAGE]...
#
# Submits jobs that each wait for the one before to succeed, and prints their ids. A STAGE is what
# slurm/submit.sh takes. A report covers the runs of the stages before it.
#
#   slurm/pipeline.sh build rdbench --out data/rdbench \
#     + --gpus-per-node=4 train --config configs/experiment/rdbench_train.yaml \
#     + evaluate --config configs/experiment/rdbench_table2.yaml \
#     + report --out runs/report
set -euo pipefail
if [[ ${1:---help} == --help ]]; then
    sed -n '2,/^set /s/^# \{0,1\}//p' "$0"
    exit
fi
submit=$(dirname "$0")/submit.sh

# Calls $1 with each stage's options, and the rest of it in `stage`.
each_stage() {
    local action=$1 word options=() stage=()
    shift
    for word in "$@" +; do
        if [[ $word == + ]]; then
            "$action" ${options[@]+"${options[@]}"}
            options=() stage=()
        elif [[ $word == -* && ${#stage[@]} == 0 ]]; then
            options+=("$word")
        else
            stage+=("$word")
        fi
    done
}

check() {
    local found folder
    found=$("$submit" --test-only "$@" ${stage[@]+"${stage[@]}"})
    runs_before+=("${#runs[@]}")
    while IFS= read -r folder; do
        [[ -z $folder ]] || runs+=("$folder")
    done <<<"$found"
}

chain() {
    local count=${runs_before[number++]}
    if [[ ${stage[0]} == report ]] && ((count)); then
        stage=(report "${runs[@]:0:count}" "${stage[@]:1}")
    fi
    # After a failure, the later jobs would otherwise wait in the queue for ever.
    id=$("$submit" "$@" ${id:+"--dependency=afterok:$id" --kill-on-invalid-dep=yes} "${stage[@]}")
    echo "$id"
}

# Nothing is submitted until every stage has passed.
runs=() runs_before=() number=0 id=''
each_stage check "$@"
each_stage chain "$@"
