"""Whether the best entries answer a question at all. Something always ranks first."""

import math

from memory_service.resolutions.terms import shared_share, telling_terms
from memory_service.resolutions.weights import Signals

# The best chance likeness grows with the store, ever more slowly, and is taken to stop here.
_CROWDED = 1000
# One shared word is half of a two-word question, and still a coincidence.
_FEWEST_TERMS = 4
# A shared error code is strong evidence, but "error 500" alone names no problem.
_ERROR_CODE_AS_MEANING = 0.25
# Without the encoder, two texts need this many words in common, and this share of the shorter.
_WORDS_ALONE = 2
_SHARE_ALONE = 0.4


def relevance_signals(asked: set[str], wording: str, ranked: Signals, store_size: int) -> Signals:
    """Inputs of the log odds that an entry, with these ranking signals, is on the topic."""
    return {
        "bias": 1.0,
        "meaning": ranked["meaning"] + _ERROR_CODE_AS_MEANING * ranked["error_code"],
        "shared_words": len(asked & telling_terms(wording)) / max(len(asked), _FEWEST_TERMS),
        "crowd": math.log(min(store_size, _CROWDED)) / math.log(_CROWDED),
    }


def shares_enough_words(asked: set[str], problem: str) -> bool:
    """The test for a question that the encoder can't read."""
    reported = telling_terms(problem)
    return len(asked & reported) >= _WORDS_ALONE and shared_share(asked, reported) >= _SHARE_ALONE
