out: runs/demo/test
tasks: [questions, graph]
limit: 30
few_shot: {images: 1}
amcv: {n: 2}  # The paper has ten views, and each costs a pass of the vision tower.
rd_mcts: {parser: model}
grid:
  model:
    before: {methods: [vanilla, blind]}
    after: {methods: [vanilla, few_shot, amcv, rd_mcts, no_image], adapter: runs/demo/train}
