# The default model, which runs anywhere. One 512 px tile is 64 tokens.
model: HuggingFaceTB/SmolVLM-256M-Instruct
local:
  resolution: 512
  reply_start: "Answer:"
