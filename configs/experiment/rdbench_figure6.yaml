# Figure 6 of the RD-Bench paper: the same trees in three forms, sliced by layout.
# The adapters come from rdbench_train.yaml. The model parser is the one that the paper describes.
data: data/rdbench
out: runs/rdbench_figure6
where: {matched_set: layout}
rd_mcts.lookups: model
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
  method:
    baselines: {methods: [vanilla, few_shot]}
    rd_mcts-model_json: {methods: [rd_mcts], rd_mcts.parser: model_json}
    rd_mcts-vision: {methods: [rd_mcts], rd_mcts.parser: vision}
