# The default for GPUs, sized for one 80 GB card.
model: Qwen/Qwen2.5-VL-7B-Instruct
local:
  max_pixels: 1003520  # 1,280 image tokens. The processor alone would allow 16,384.
  attention: sdpa  # FlashAttention can't take the fast paths' mask.
  pack_tokens: 8192
  gradient_checkpointing: true
  feature_cache_mb: 4096  # About 450 images, in the host's memory.
