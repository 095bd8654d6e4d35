# Needs GEMINI_API_KEY. The robustness paper's model is retired: name its heir with --model.
model: openai:gemini-pro-vision
http:
  base_url: https://generativelanguage.googleapis.com/v1beta/openai/
  key_variable: GEMINI_API_KEY
batch_size: 128
