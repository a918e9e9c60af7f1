"""Build the anonymizer's lexicons and fit its weights."""
