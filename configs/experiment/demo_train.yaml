# A few minutes on two CPU cores. So few steps need a higher rate than the paper's 1e-5.
data: runs/demo/data/rdbench
out: runs/demo/train
trainer:
  max_epochs: 1
optim:
  lr: 3e-4
  questions_per_step: 23
  warmup: 0.1
eval:
  every_n_steps: 5
  limit: 8
max_new_tokens: 48
