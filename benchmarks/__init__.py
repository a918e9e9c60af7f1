"""Measurements of the running service. Start with `python -m benchmarks --help`."""
