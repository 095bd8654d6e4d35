# Test pictures of the kinds that were trained on, with topics and styles that weren't.
rd_mcts: {parser: model}
batch_size: 128
grid:
  pictures:
    original:
      where: {language: en, category: [flowchart, hierarchy], nodes: <=14, variant: original}
      tasks: [questions, graph]
      limit: 400
    rewired:
      where: {language: en, category: [flowchart, hierarchy], nodes: <=14, variant: rewired}
      tasks: [graph]
