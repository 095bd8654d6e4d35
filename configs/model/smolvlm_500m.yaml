# For a GPU: up to four tiles and an overview, so that small labels can be read.
model: HuggingFaceTB/SmolVLM-500M-Instruct
local:
  resolution: 1024
  reply_start: "Answer:"
  pack_tokens: 8192
