# For one 80 GB card. It answers without thinking, unless you add --local.thinking true.
# Install flash-linear-attention: transformers' own code for the recurrent layers is slow.
model: Qwen/Qwen3.5-9B
local:
  max_pixels: 1310720  # 1,280 image tokens. The processor alone would allow 16,384.
  pack_tokens: 4096  # Each question in a pack also holds 50 MB of recurrent state.
  gradient_checkpointing: true
  feature_cache_mb: 4096
