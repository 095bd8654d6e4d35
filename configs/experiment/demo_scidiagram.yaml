# The robustness paper evaluates without fine-tuning, so there is no adapter here.
data: runs/demo/data/scidiagram
out: runs/demo/scidiagram
methods: [vanilla, few_shot, amcv, rd_mcts]
max_new_tokens: 48
