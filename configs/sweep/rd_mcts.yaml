# RD-MCTS's budget and weights, by accuracy on perturbed val images. On a clean parse, most
# settings give the same answers.
name: rd_mcts
project: diagrade
program: evaluate.py  # W&B asks for one, but `command` is what runs.
method: random
run_cap: 24
metric: {name: sweep/view_accuracy, goal: maximize}
parameters:
  rd_mcts.simulations: {values: [16, 64, 256]}
  rd_mcts.max_repairs: {min: 0, max: 3}
  rd_mcts.exploration: {values: [0.5, 1.0, 2.0]}
  rd_mcts.prior_similarity: {values: [0.0, 0.5, 1.0]}
  rd_mcts.reward_consistency: {values: [0.25, 0.5, 1.0]}
  rd_mcts.step_conflict: {values: [0.5, 1.0, 2.0]}
command:
  - diagrade
  - sweep
  - trial
  - evaluate
  - --config=configs/model/qwen2_5_vl_7b.yaml
  - --data=data/rdbench
  - --out=runs/sweep_rd_mcts
  - --methods=[rd_mcts]
  - --split=val
  - --views=10
  - --limit=500
  - ${args}
