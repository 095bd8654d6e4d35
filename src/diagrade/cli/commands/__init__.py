"""A module for each command. Its `run` imports the work late, so that --help is quick."""
