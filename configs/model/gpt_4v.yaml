# Needs OPENAI_API_KEY. The robustness paper's GPT-4V is retired: name its heir with --model.
model: openai:gpt-4-vision-preview
batch_size: 128
