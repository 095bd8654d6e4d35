# What every job of `make results` shares.
model: HuggingFaceTB/SmolVLM-256M-Instruct
data: runs/results/data
max_new_tokens: 256
local:
  feature_cache_dir: runs/results/features
