"""Train and grade vision-language models on diagrams."""

__version__ = "0.2.0"
