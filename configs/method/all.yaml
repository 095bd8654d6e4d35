methods: [vanilla, few_shot, amcv, rd_mcts]
