"""Questions, their prompts, and the reading of replies."""
