"""The global store of anonymized problems and their fixes."""
