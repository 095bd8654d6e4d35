# The usual baselines. likelihood needs a local model.
methods: [vanilla, cot, self_consistency, likelihood, no_image]
