# AMCV's views and threshold, by PRS on val. The matched protocol scores every trial on the same
# eleven images, however many views it votes over.
name: amcv
project: diagrade
program: evaluate.py  # W&B asks for one, but `command` is what runs.
method: grid
metric: {name: sweep/prs, goal: maximize}
parameters:
  amcv.n: {values: [4, 10]}
  amcv.tau: {values: [0.4, 0.6, 0.8]}
  amcv.views: {values: [perturb, restore]}
command:
  - diagrade
  - sweep
  - trial
  - evaluate
  - --config=configs/model/qwen2_5_vl_7b.yaml
  - --data=data/scidiagram
  - --out=runs/sweep_amcv
  - --methods=[amcv]
  - --split=val
  - --protocol=matched
  - --limit=200
  - ${args}
