# For one 80 GB card. The other sizes and the mixtures of experts need only another model.
model: Qwen/Qwen3-VL-8B-Instruct
local:
  max_pixels: 1310720  # 1,280 image tokens. The processor alone would allow 16,384.
  pack_tokens: 8192
  gradient_checkpointing: true
  feature_cache_mb: 8192  # About 200 images, each with its features for four depths.
