"""A baseline that learns from training questions and sees no image: a test for shortcuts."""
