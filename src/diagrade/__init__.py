"""Train and grade vision-language models on diagrams."""

__version__ = "0.4.0"
