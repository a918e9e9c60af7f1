"""Whether the best entries answer a question at all. Something always ranks first."""

import math
from dataclasses import dataclass

from memory_service.resolutions.terms import shared_share, telling_terms
from memory_service.resolutions.weights import Signals

# The best chance likeness grows with the store, ever more slowly, and is taken to stop here.
_CROWDED = 1000
# Without the encoder, two texts need this many words in common, and this share of the shorter.
_WORDS_ALONE = 2
_SHARE_ALONE = 0.4
# One word out of two is a coincidence; out of four it would be too.
_FEWEST_TERMS = 4


@dataclass(frozen=True)
class Candidate:
    problem: str
    solution: str
    meaning: float


def relevance_signals(asked: set[str], candidate: Candidate, store_size: int) -> Signals:
    """Inputs of the log odds that the candidate is on the question's topic."""
    shared = asked & telling_terms(f"{candidate.problem}\n{candidate.solution}")
    return {
        "bias": 1.0,
        "meaning": candidate.meaning,
        "shared_words": len(shared) / max(len(asked), _FEWEST_TERMS),
        "crowd": math.log(min(store_size, _CROWDED)) / math.log(_CROWDED),
    }


def shares_enough_words(asked: set[str], problem: str) -> bool:
    """The test for a question that the encoder can't read."""
    reported = telling_terms(problem)
    return len(asked & reported) >= _WORDS_ALONE and shared_share(asked, reported) >= _SHARE_ALONE
