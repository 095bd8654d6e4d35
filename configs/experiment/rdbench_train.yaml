# The RD-Bench paper's fine-tunes. Its tables and figures take their adapters from here.
data: data/rdbench
out: runs/rdbench_train
lora: {r: 16, alpha: 32}
optim: {lr: 1e-5}
trainer: {max_epochs: 3}
local: {gradient_checkpointing: true, pack_tokens: 8192}
grid:
  model:
    qwen2.5-vl-7b: {model: Qwen/Qwen2.5-VL-7B-Instruct, local.max_pixels: 1003520}
    llava-1.5-7b: {model: llava-hf/llava-1.5-7b-hf}
