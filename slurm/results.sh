#!/usr/bin/env bash
# usage: slurm/results.sh
#
# Submits the recipe of `make results` for Qwen2.5-VL-7B, on one 80 GB GPU, from the repository's
# root. It hasn't been run on that model, and its lower learning rate is a guess.
set -euo pipefail
if (($#)); then
    sed -n '2,/^set /s/^# \{0,1\}//p' "$0"
    exit
fi
out=runs/results-qwen
job=(--config configs/results/qwen2_5_vl_7b.yaml --config)

"$(dirname "$0")/pipeline.sh" \
    build rdbench --out $out/data --images 1200 --copies '[rewired, relabelled, relabelled_rewired]' \
    + train "${job[@]}" configs/results/train_1.yaml --out $out/read --optim.lr 2e-4 \
    + train "${job[@]}" configs/results/train_2.yaml --out $out/train --optim.lr 2e-4 --adapter $out/read \
    + evaluate "${job[@]}" configs/results/test.yaml --out $out/before --methods '[vanilla, blind]' \
    + evaluate "${job[@]}" configs/results/test.yaml --out $out/after --adapter $out/train \
    --methods '[vanilla, no_image, rd_mcts]' \
    + evaluate "${job[@]}" configs/results/other.yaml --out $out/other --adapter $out/train \
    + report --out $out/report
