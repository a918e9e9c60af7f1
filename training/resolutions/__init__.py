"""Fits the weights that rank resolutions, and those that keep them on topic."""
