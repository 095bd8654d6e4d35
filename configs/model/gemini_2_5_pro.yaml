# Needs GEMINI_API_KEY.
model: openai:gemini-2.5-pro
http:
  base_url: https://generativelanguage.googleapis.com/v1beta/openai/
  key_variable: GEMINI_API_KEY
  concurrency: 16
# Its thinking counts toward the cap.
max_new_tokens: 8192
short_reply_tokens: 8192
batch_size: 128
