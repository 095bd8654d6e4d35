"""Ways of answering a question with a model."""
