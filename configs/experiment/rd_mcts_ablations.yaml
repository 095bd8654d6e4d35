# RD-MCTS with one thing changed at a time. Add --views 10 for perturbed images, where the parse is
# in doubt: on a clean parse, most of these give the same answers.
data: data/rdbench
out: runs/rd_mcts_ablations
methods: [rd_mcts]
limit: 2000
grid:
  variant:
    default: {rd_mcts.parser: vision}
    model-parser: {rd_mcts.parser: model_json}
    source-parser: {rd_mcts.parser: source}
    no-proximity: {rd_mcts.prior_proximity: 0}
    no-coverage: {rd_mcts.prior_coverage: 0}
    no-similarity: {rd_mcts.prior_similarity: 0}
    no-consistency: {rd_mcts.reward_consistency: 0}
    no-progress: {rd_mcts.reward_progress: 0}
    no-step-coverage: {rd_mcts.step_coverage: 0}
    no-step-conflict: {rd_mcts.step_conflict: 0}
    no-step-dead-end: {rd_mcts.step_dead_end: 0}
    verified: {rd_mcts.reward_verification: 1}
    no-feasibility: {rd_mcts.feasibility: false}
    no-repair: {rd_mcts.max_repairs: 0}
    no-readings: {rd_mcts.readings: 0}
    1-simulation: {rd_mcts.simulations: 1}
    4-simulations: {rd_mcts.simulations: 4}
    16-simulations: {rd_mcts.simulations: 16}
    256-simulations: {rd_mcts.simulations: 256}
    by-value: {rd_mcts.choose_by: value}
    random-walk: {rd_mcts.solver: random}
    greedy-walk: {rd_mcts.solver: greedy}
    exact-solver: {rd_mcts.solver: exact}
    mended-then-exact: {rd_mcts.solver: mended}
    graph-as-text: {rd_mcts.solver: none}
