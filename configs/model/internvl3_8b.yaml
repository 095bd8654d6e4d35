# The "-hf" weights, which need no code of their own. An image is up to 12 tiles of 448 px and an
# overview, of 256 tokens each, as its authors trained it. --local.max_pixels allows fewer tiles.
model: OpenGVLab/InternVL3-8B-hf
local:
  pack_tokens: 8192
  gradient_checkpointing: true
  feature_cache_mb: 4096
