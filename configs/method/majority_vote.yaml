# AMCV without self-correction.
methods: [amcv]
amcv:
  rounds: 0
