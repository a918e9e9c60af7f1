"""Whether the best entries answer a question at all. Something always ranks first."""

import math
from collections.abc import Sequence

from memory_service.resolutions.terms import shared_share, telling_terms
from memory_service.resolutions.weights import Signals

# Among many entries a little like the question, one will be quite like it by chance. The entry
# in this place shows how crowded it is there. Past the limit, the crowd is on the topic itself.
_CROWD_PLACE = 10
_CROWD_LIMIT = 0.24
# A short question comes close to some entry by chance more easily. Past this many words, a longer
# one only has more asides.
_LONG_QUESTION = 10
# A shared error code is strong evidence, but "error 500" alone names no problem.
_ERROR_CODE_AS_MEANING = 0.25
# Without the encoder, two texts need this many words in common, and this share of the shorter.
_WORDS_ALONE = 2
_SHARE_ALONE = 0.4


def crowding(meanings: Sequence[float]) -> float:
    """`meanings` holds the likeness of the entries nearest to the question, best first."""
    if len(meanings) < _CROWD_PLACE:
        return 0.0
    return min(max(meanings[_CROWD_PLACE - 1], 0.0), _CROWD_LIMIT)


def relevance_signals(asked: set[str], meaning: float, crowd: float, *, same_code: bool) -> Signals:
    """Inputs of the log odds that an entry this like the question is on its topic."""
    return {
        "bias": 1.0,
        "match": meaning + _ERROR_CODE_AS_MEANING * same_code,
        "crowd": crowd,
        "length": math.log1p(min(len(asked), _LONG_QUESTION)),
    }


def shares_enough_words(asked: set[str], problem: str) -> bool:
    """The test for a question that the encoder can't read."""
    reported = telling_terms(problem)
    return len(asked & reported) >= _WORDS_ALONE and shared_share(asked, reported) >= _SHARE_ALONE
