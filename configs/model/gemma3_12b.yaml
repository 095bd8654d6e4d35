# Every image is 256 tokens, of a square of 896 px. It needs bfloat16 or float32.
# The weights are gated: accept Google's terms on the Hub, and set HF_TOKEN.
model: google/gemma-3-12b-it
local:
  pack_tokens: 4096
  gradient_checkpointing: true
