"""Finds what customers say about themselves."""

from workers.extraction.facts.finder import FactFinder
from workers.extraction.facts.review import review_facts

__all__ = ["FactFinder", "review_facts"]
