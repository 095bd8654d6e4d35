"""RD-MCTS: parse the picture into a graph, then search the graph for the answer.

`method` parses each picture into a `graph`. `choosing` picks one of the `goals` from what
`understanding` makes of a question, or the model has it `written`. `solver` looks that up or runs
the `search` over one of the `spaces`, and `answers` puts the result in the form asked for. A
composed goal is one of the `terms` over the `operations`, which the `evaluator` works out on a
`flow`. What stays unsettled goes to the model, with the `evidence`.

Where the parser offers alternatives, there are several `readings` of the picture. `weighing` puts
the question to each, and `checks` asks the model about what they disagree on.
"""
