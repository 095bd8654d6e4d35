# Every image is 32 tokens, from 224 px. It takes one image, so few-shot examples are text only.
model: Salesforce/instructblip-vicuna-13b
local:
  reply_start: "Answer:"
  attention: sdpa
  pack_tokens: 4096
  gradient_checkpointing: true
