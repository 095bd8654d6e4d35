# LoRA's learning rate, rank and dropout, by the validation loss after a short training.
name: lora
project: diagrade
program: train.py  # W&B asks for one, but `command` is what runs.
method: random
run_cap: 16
metric: {name: val/loss, goal: minimize}
parameters:
  optim.lr: {distribution: log_uniform_values, min: 3.0e-6, max: 5.0e-4}
  lora.r: {values: [8, 16, 32, 64]}
  lora.dropout: {values: [0.0, 0.05, 0.1]}
command:
  - diagrade
  - sweep
  - trial
  - train
  - --config=configs/model/qwen2_5_vl_7b.yaml
  - --data=data/rdbench
  - --out=runs/sweep_lora
  - --trainer.max_steps=500
  - --eval.every_n_steps=0
  - ${args}
