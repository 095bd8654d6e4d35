"""Looking into a dataset: its statistics, a page of samples, and an audit."""
