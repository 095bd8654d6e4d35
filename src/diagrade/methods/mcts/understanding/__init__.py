"""From the words of a question to a typed goal, or to nothing when unsure."""
