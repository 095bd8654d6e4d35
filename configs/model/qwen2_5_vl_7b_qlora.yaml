# QLoRA, for a smaller card: the language model's layers in 4 bits. Needs bitsandbytes.
# Evaluate the adapter with this file too, so that it meets the weights it was trained on.
model: Qwen/Qwen2.5-VL-7B-Instruct
local:
  quantization: 4bit
  max_pixels: 1003520
  attention: sdpa
  pack_tokens: 4096
  gradient_checkpointing: true
