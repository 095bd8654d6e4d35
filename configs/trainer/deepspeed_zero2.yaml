# Every GPU holds the model, and they share the gradients and the optimiser.
trainer:
  devices: auto
  strategy: deepspeed_stage_2
