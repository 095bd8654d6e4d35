"""The tree search: states and actions, what is feasible, priors, rewards and PUCT."""
