# What every job of slurm/results.sh shares. It hasn't been run.
model: Qwen/Qwen2.5-VL-7B-Instruct
data: runs/results-qwen/data
max_new_tokens: 256
local:
  max_pixels: 1003520
  pack_tokens: 8192
  gradient_checkpointing: true
  feature_cache_dir: runs/results-qwen/features
