"""RD-MCTS: parse the picture into a graph, then search the graph for the answer."""
