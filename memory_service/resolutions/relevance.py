"""Whether the best entries answer a question at all. Something always ranks first."""

from collections.abc import Sequence

from memory_service.resolutions.terms import compound_heads, shared_share, telling_terms
from memory_service.resolutions.weights import Signals

# Among many entries a little like the question, one will be quite like it by chance. The entry
# in this place shows how crowded it is there. Past the limit, the crowd is on the topic itself.
_CROWD_PLACE = 10
_CROWD_LIMIT = 0.24
# A short question shares this many words with some entry by chance, and a longer one more.
_WORDS_BY_CHANCE = 2
_SHORT_QUESTION = 8
_WORDS_AS_MEANING = 0.15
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


def relevance_signals(asked: set[str], problem: str, ranked: Signals, crowd: float) -> Signals:
    """Inputs of the log odds that an entry, with these ranking signals, is on the topic."""
    shared = (
        len(asked & (telling_terms(problem) | compound_heads(problem)))
        * _SHORT_QUESTION
        / max(len(asked), _SHORT_QUESTION)
    )
    exact = _ERROR_CODE_AS_MEANING * ranked["error_code"]
    exact += _WORDS_AS_MEANING * min(max(shared - _WORDS_BY_CHANCE, 0.0), 1.0)
    return {"bias": 1.0, "match": ranked["meaning"] + exact, "crowd": crowd}


def best_case(meaning: float, crowd: float) -> Signals:
    """The most that `relevance_signals` gives an entry this like a question with no error code."""
    return {"bias": 1.0, "match": meaning + _WORDS_AS_MEANING, "crowd": crowd}


def shares_enough_words(asked: set[str], problem: str) -> bool:
    """The test for a question that the encoder can't read."""
    reported = telling_terms(problem)
    return len(asked & reported) >= _WORDS_ALONE and shared_share(asked, reported) >= _SHARE_ALONE
