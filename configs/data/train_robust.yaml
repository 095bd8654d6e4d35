# For train: RD-Bench with a fifth of science figures, and half of all images damaged.
data: data/rdbench
mix: data/scidiagram
mix_share: 0.2
perturb: 0.5
