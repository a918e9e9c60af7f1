"""A sentence as numbers: its meaning from the encoder, and its exact wording as hashed terms.

The encoder alone barely tells "it works" from "it never works", and knows little Turkish.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anonymization.spelling import dotted
from memory_service.encoder import Vector
from workers.extraction.fixes.cues import families_of, is_turkish_negative

TERM_SLOTS = 2**14
PHRASE_SLOTS = 2**16
# What a sentence does shows early, and the encoder's time grows with length.
READ_CHARACTERS = 100
_WORDED_CHARACTERS = 400

_LONGEST_WORD = 30
_NEGATION_REACH = 4
# A family is seen far more often than any one word, and copies let the fit lean on it.
_CUE_COPIES = 3
_LITERAL = re.compile(r"```.*|`[^`]*`|https?://\S+", re.DOTALL)
_TOKEN = re.compile(r"[a-z]+|\d+|[?!:,>]")
_NEGATIONS = {"no", "not", "never", "nothing", "without", "neither", "cannot", "nor", "zero"}
_CONTRASTS = {"but", "however", "though", "ama", "fakat", "ancak"}
_CONTRACTION = re.compile(
    r"n['’]t\b|(?:(?<=\bdid)|(?<=\bdoes)|(?<=\bdo)|(?<=\bis)|(?<=\bwo)|(?<=\bca))nt\b"
)


class Terms(NamedTuple):
    """A text's rows in a table of weights."""

    slots: NDArray[np.intp]
    strength: float
    """What each counts for: less, the more there are."""

    def weigh(self, weights: Vector) -> Vector:
        total: Vector = self.strength * weights[self.slots].sum(axis=0)
        return total


def words_of(text: str) -> list[str]:
    """Words in lower case and without accents, which Turkish is often typed without."""
    text = _CONTRACTION.sub(" not", dotted(_LITERAL.sub(" literal ", text).lower()))
    return _TOKEN.findall(unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode())


def stems_of(text: str) -> set[str]:
    return {word[:5] for word in words_of(text) if len(word) > 3}


def terms_of(sentence: str) -> Terms:
    slots = _slots(_terms(words_of(sentence[:_WORDED_CHARACTERS])), TERM_SLOTS)
    return Terms(slots, len(slots) ** -0.25)


def joined_terms(parts: Sequence[Terms]) -> Terms:
    slots = np.unique(np.concatenate([part.slots for part in parts]))
    return Terms(slots, len(slots) ** -0.5)


def phrases_of(sentences: Iterable[str]) -> Terms:
    """Plain words and pairs of them."""
    words = [word for text in sentences for word in words_of(text[:_WORDED_CHARACTERS])]
    slots = _slots([*words, *map(" ".join, pairwise(words))], PHRASE_SLOTS)
    return Terms(slots, (len(slots) + 5) ** -0.5)


def _slots(terms: Iterable[str], size: int) -> NDArray[np.intp]:
    return np.unique(np.array([zlib.crc32(term.encode()) % size for term in terms], np.intp))


def _terms(words: list[str]) -> Iterator[str]:
    words = ["0" if word.isdigit() else word[:_LONGEST_WORD] for word in words]
    yield f"length {len(words).bit_length()}"
    yield from map(" ".join, pairwise(["^", *words, "$"]))
    cues = {f"opens with {family}" for word in words[:1] for family in families_of(word)}
    for word, negated, contrasted in _in_scope(words):
        sign = "not " if negated else ""
        yield sign + word
        if len(word) > 4:
            # Turkish marks tense and person in its endings.
            yield from (f"{word[:4]}-", f"-{word[-2:]}", f"-{word[-3:]}", f"-{word[-4:]}")
        for family in families_of(word):
            cues.add(sign + family)
            cues.add(f"but {sign}{family}" if contrasted else sign + family)
        if word == "?" or negated:
            cues.add(sign or word)
    yield from (f"{cue} #{copy}" for cue in cues for copy in range(_CUE_COPIES))
    yield from map(" & ".join, combinations(sorted(cues), 2))


def _in_scope(words: list[str]) -> Iterator[tuple[str, bool, bool]]:
    """Each word, whether it is negated, and whether it follows a "but"."""
    negated_until = -1
    contrasted = False
    for at, word in enumerate(words):
        if word in _CONTRASTS or word == "and" or not word.isalnum():
            negated_until = -1
        # English negates what follows, and Turkish the verb itself or the word before it.
        yield (
            word,
            at <= negated_until or any(map(is_turkish_negative, words[at : at + 2])),
            contrasted,
        )
        if word in _NEGATIONS:
            negated_until = at + _NEGATION_REACH
        contrasted = contrasted or word in _CONTRASTS
