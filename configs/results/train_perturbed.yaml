# A few more minutes of the second stage, on damaged pictures alone.
out: runs/results/amcv/train
adapter: runs/results/train
perturb: 1.0
where:
  language: en
  category: [flowchart, hierarchy]
  nodes: <=14
  variant: [original, relabelled, relabelled_rewired]
objective: {transcription: 2, answer: 1}
questions_per_picture: 4
optim: {lr: 2e-4, questions_per_step: 5, schedule: linear}
trainer: {max_steps: 30, limit_val_batches: 0, num_sanity_val_steps: 0}
checkpoint_every_n_steps: 10
eval: {every_n_steps: 0}
