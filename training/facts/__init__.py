"""Fits the tagger that finds what customers say about themselves."""
