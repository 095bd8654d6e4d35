# Add this as a --config to repeat a job, or each cell of its grid, with three seeds.
grid:
  seed:
    seed0: {seed: 0}
    seed1: {seed: 1}
    seed2: {seed: 2}
