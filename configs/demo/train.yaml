# One picture a step: its transcript, and one of its questions.
out: runs/demo/train
objective: {transcription: 4, answer: 1}
questions_per_picture: 1
lora:
  parts: [language, connector]
optim: {lr: 8e-4, questions_per_step: 2, warmup: 0.05, schedule: linear}
trainer: {max_epochs: 1, limit_val_batches: 0}
checkpoint_every_n_steps: 20
eval: {every_n_steps: 0}
