# An image is an overview and tiles of 384 px, which come to as many as 8,800 tokens.
# In a prompt with several images, as in few-shot, each is one tile of 730 tokens.
model: llava-hf/llava-onevision-qwen2-7b-ov-hf
local:
  pack_tokens: 8192
  gradient_checkpointing: true
  feature_cache_mb: 8192
