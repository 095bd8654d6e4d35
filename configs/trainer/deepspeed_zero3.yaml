# The GPUs also share the frozen weights. There is no evaluation during training.
trainer:
  devices: auto
  strategy: deepspeed_stage_3
