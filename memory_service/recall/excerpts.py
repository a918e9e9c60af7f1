"""Leave out the sentences of a passage that have nothing to do with the question."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Set

from memory_service.encoder import Span
from memory_service.recall.keywords import words
from memory_service.recall.sentences import sentence_spans

_GAP = "…"

_PLEASANTRIES = frozenset(
    words(
        "wow great awesome amazing cool nice good lovely wonderful perfect fantastic glad happy "
        "really much lot sure sounds looks hear see talk soon bye cheers regards best kind dear "
        "welcome appreciate help advance morning afternoon evening day hope well congrats "
        "totally definitely absolutely agree haha noted writing reaching contacting "
        "sağol sağolun iyi günler çalışmalar kolay gelsin ederim rica harika"
    )
)
_GREETING = re.compile(r"(?:hi|hey|hello|thanks?|merhaba|selam|te[sş]ekk\w+)\b", re.IGNORECASE)
_PLEASANTRY_CHARACTERS = 60
_SMALL_TALK = re.compile(r"sorry (?:for|about)|apolog|excuse (?:my|the)|unrelated|kusura bakma")

# A sentence's closeness is the best cosine between one of its words and one of the question's.
_CLOSE = 0.5
_ASIDE = 0.45
_FOREIGN = 0.08
_WORDS_OF_A_SUBJECT = 3
# A reply that has no close sentence was chosen for the turn before it, and stays whole.
_BEHIND_THE_BEST = 0.15


def is_pleasantry(text: str) -> bool:
    if len(text) > _PLEASANTRY_CHARACTERS:
        return False
    found = words(text)
    # A bare "Yes." has no keywords either, and is an answer.
    return _PLEASANTRIES.issuperset(found) and bool(found or _GREETING.match(text))


def excerpt(text: str, closeness: Iterable[tuple[int, float]] | None, stated: Set[str]) -> str:
    """`closeness` pairs each word's offset with its own; None asks for the whole passage.

    `stated` holds the terms of facts from this message that the context shows already.
    """
    spans = sentence_spans(text)
    sentences = [text[start:end] for start, end in spans]
    repeated = {n for n, sentence in enumerate(sentences) if stated and _restates(sentence, stated)}
    polite = {n for n, sentence in enumerate(sentences) if is_pleasantry(sentence)}
    asides: set[int] = set()
    if closeness is not None and len(sentences) > 1:
        starts, close = [start for start, _ in spans], [0.0] * len(spans)
        for offset, cosine in closeness:
            # Words past the text are the ticket's subject.
            if offset < len(text) and cosine > close[number := bisect_right(starts, offset) - 1]:
                close[number] = cosine
        if close.index(max(close)) in repeated:
            asides = {n for n, cosine in enumerate(close) if cosine < _CLOSE}
        else:
            asides = _asides(sentences, close, polite)
    return _join(text, spans, polite | repeated, asides)


def _join(text: str, spans: list[Span], silent: Set[int], asides: Set[int]) -> str:
    """Line breaks stay, and an aside between two sentences leaves a mark."""
    parts: list[str] = []
    is_gap = False
    for n, (start, end) in enumerate(spans):
        if n in silent:
            continue
        if n in asides:
            is_gap = True
            continue
        if parts:
            parts.append(f" {_GAP} " if is_gap else text[spans[n - 1][1] : start])
        parts.append(text[start:end])
        is_gap = False
    return "".join(parts)


def _asides(sentences: list[str], close: list[float], polite: Set[int]) -> set[int]:
    """A quotation keeps most of what was said, unless the rest is plainly about something else."""
    lengths = [sentence.count(" ") + 1 for sentence in sentences]
    spare = 0.45 * sum(lengths) - sum(lengths[n] for n in polite)
    bar = min(_ASIDE, max(close) - _BEHIND_THE_BEST)
    asides = set()
    for n in sorted({*range(len(close))} - polite, key=close.__getitem__):
        is_small_talk = close[n] < _CLOSE and _SMALL_TALK.search(sentences[n].lower())
        # A sentence with few keywords, such as "I did.", has no subject that could be foreign.
        is_foreign = close[n] < _FOREIGN and len(words(sentences[n])) >= _WORDS_OF_A_SUBJECT
        if is_small_talk or (close[n] < bar and (lengths[n] <= spare or is_foreign)):
            asides.add(n)
            spare -= lengths[n]
    return asides


def _restates(sentence: str, stated: Set[str]) -> bool:
    terms = set(words(sentence))
    return bool(terms & stated) and len(terms - stated) <= 1 and "?" not in sentence
