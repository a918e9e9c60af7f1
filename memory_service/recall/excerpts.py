"""Leave out the sentences of a passage that have nothing to do with the question."""

import re

import numpy as np
from numpy.typing import NDArray

from memory_service.encoder import Vector
from memory_service.recall.keywords import words
from memory_service.recall.sentences import sentence_spans

GAP = "…"

_PLEASANTRIES = frozenset(
    words(
        "wow great awesome amazing cool nice good lovely wonderful perfect fantastic glad happy "
        "really much lot sure sounds looks hear see talk soon bye cheers regards best kind dear "
        "welcome appreciate help advance morning afternoon evening day hope well congrats "
        "totally definitely absolutely agree yep haha team support writing reaching contacting "
        "sağol sağolun iyi günler çalışmalar kolay gelsin ederim rica harika"
    )
)
_PLEASANTRY_CHARACTERS = 80
# Where a message answers the question by itself, its sentences this far from it are asides.
_MATCH = 0.5
_ASIDE = 0.2
_SMALL_TALK = re.compile(
    r"\b(?:sorry (?:for|about)|apolog|excuse (?:my|the)|by the way|btw|unrelated|kusura bakma)",
    re.IGNORECASE,
)


def is_pleasantry(text: str) -> bool:
    if len(text) > _PLEASANTRY_CHARACTERS:
        return False
    found = set(words(text))
    return found <= _PLEASANTRIES and bool(found or _GREETS.match(text))


_GREETS = re.compile(r"(?:hi|hey|hello|thank|merhaba|selam|te[sş]ekk)", re.IGNORECASE)


def excerpt(text: str, matches: tuple[NDArray[np.uint16], Vector] | None) -> list[str]:
    """`matches` gives where each word starts and its cosines to the question's words."""
    spans = sentence_spans(text)
    closeness = [1.0] * len(spans)
    if matches and len(spans) > 1 and matches[1].size:
        nearest = list(zip(matches[0].tolist(), matches[1].max(axis=1).tolist(), strict=True))
        closeness = [
            max((cosine for at, cosine in nearest if start <= at < end), default=0.0)
            for start, end in spans
        ]
    least = _ASIDE if max(closeness, default=0) >= _MATCH else -1
    kept = []
    for (start, end), close in zip(spans, closeness, strict=True):
        sentence = text[start:end]
        is_small_talk = close < _MATCH and _SMALL_TALK.search(sentence)
        if close < least or is_small_talk:
            kept.append(GAP)
        elif not is_pleasantry(sentence):
            kept.append(sentence)
    return kept
