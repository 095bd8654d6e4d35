# The second stage adds answers, and pictures whose edges can't be guessed from their places.
out: runs/results/train
adapter: runs/results/read
where:
  language: en
  category: [flowchart, hierarchy]
  nodes: <=14
  variant: [original, relabelled, relabelled_rewired]
objective: {transcription: 2, answer: 1}
questions_per_picture: 4
optim: {lr: 5e-4, questions_per_step: 5, schedule: linear}
trainer: {max_steps: 580, limit_val_batches: 20, num_sanity_val_steps: 0}
checkpoint_every_n_steps: 50
eval: {every_n_steps: 0}
