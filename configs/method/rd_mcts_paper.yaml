# RD-MCTS nearest to its paper: the model writes the graph, and answers L1 and L2 by itself.
methods: [rd_mcts]
rd_mcts:
  parser: model_json
  lookups: model
