"""Finds what customers say about themselves."""

from workers.extraction.facts.finder import find_facts
from workers.extraction.facts.review import review_facts
from workers.extraction.facts.tagger import Tagger

__all__ = ["Tagger", "find_facts", "review_facts"]
