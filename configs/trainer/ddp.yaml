# Every GPU of one node.
trainer:
  devices: auto
  strategy: ddp
