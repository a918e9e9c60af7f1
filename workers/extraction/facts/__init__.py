"""Finds what customers say about themselves."""

from workers.extraction.facts.finder import FactFinder

__all__ = ["FactFinder"]
