"""All that knows Lightning or W&B."""
