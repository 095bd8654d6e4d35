"""The run folder, and the plain loop that evaluates questions into it."""
