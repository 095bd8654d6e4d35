# The first stage learns to read: transcripts alone, one picture a step.
out: runs/results/read
where:
  language: en
  category: [flowchart, hierarchy]
  nodes: <=14
  variant: [original, relabelled]
objective: transcription
lora:
  parts: [language, connector, vision]
  vision_blocks: 2
# The rate falls only in the second stage.
optim: {lr: 5e-4, questions_per_step: 1, schedule: constant}
trainer: {max_epochs: 1, limit_val_batches: 20, num_sanity_val_steps: 0}
checkpoint_every_n_steps: 50
eval: {every_n_steps: 0}
