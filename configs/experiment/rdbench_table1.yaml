# Table 1 of the RD-Bench paper: RS, LSS and GCSR of each model, sliced by category.
# The adapters come from rdbench_train.yaml. A provider may since have renamed its model.
data: data/rdbench
out: runs/rdbench_table1
methods: [vanilla]
grid:
  model:
    qwen2.5-vl-7b: {model: Qwen/Qwen2.5-VL-7B-Instruct, local.max_pixels: 1003520}
    qwen2.5-vl-7b-lora:
      model: Qwen/Qwen2.5-VL-7B-Instruct
      local.max_pixels: 1003520
      adapter: runs/rdbench_train/qwen2.5-vl-7b
    llava-1.5-7b: {model: llava-hf/llava-1.5-7b-hf}
    llava-1.5-7b-lora:
      model: llava-hf/llava-1.5-7b-hf
      adapter: runs/rdbench_train/llava-1.5-7b
    gemini-2.5-pro:
      model: openai:gemini-2.5-pro
      http.base_url: https://generativelanguage.googleapis.com/v1beta/openai/
      http.key_variable: GEMINI_API_KEY
      # Its thinking counts toward the cap.
      max_new_tokens: 8192
      short_reply_tokens: 8192
    gpt-4o: {model: "openai:gpt-4o"}
    claude-3.7:
      model: openai:claude-3-7-sonnet-20250219
      http.base_url: https://api.anthropic.com/v1/
      http.key_variable: ANTHROPIC_API_KEY
