"""Finding the problem of a ticket and the steps that solved it."""

from workers.extraction.fixes.finder import FixFinder
from workers.extraction.fixes.judge import Judge
from workers.extraction.fixes.review import review_fix

__all__ = ["FixFinder", "Judge", "review_fix"]
