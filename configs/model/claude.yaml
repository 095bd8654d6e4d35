# Needs ANTHROPIC_API_KEY. This is the RD-Bench paper's model: name a current one with --model.
model: openai:claude-3-7-sonnet-20250219
http:
  base_url: https://api.anthropic.com/v1/
  key_variable: ANTHROPIC_API_KEY
batch_size: 128
