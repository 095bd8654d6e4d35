"""For each meaning in the bank of phrasings, the intent that a question with it has."""
