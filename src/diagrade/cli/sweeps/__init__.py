"""W&B sweep files: their trials as command lines, with or without W&B's server."""
