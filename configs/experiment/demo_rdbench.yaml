data: runs/demo/data/rdbench
out: runs/demo/rdbench
adapter: runs/demo/train
methods: [vanilla, few_shot, amcv, rd_mcts]
limit: 10
max_new_tokens: 48
