"""Leave out the sentences of a passage that have nothing to do with the question."""

import re
from bisect import bisect_left
from collections.abc import Set
from itertools import pairwise
from typing import NamedTuple

from memory_service.encoder import Span
from memory_service.recall.keywords import words
from memory_service.recall.memo import Memo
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
_is_polite = Memo(lambda word: _PLEASANTRIES.issuperset(words(word))).__getitem__
_GREETING = re.compile(r"(?:hi|hey|hello|thanks?|merhaba|selam|te[sş]ekk\w+)\b", re.IGNORECASE)
_PLEASANTRY_CHARACTERS = 60
_SMALL_TALK = re.compile(r"sorry (?:for|about)|apolog|excuse (?:my|the)|unrelated|kusura bakma")
# Words that add nothing to a fact. Any other may be the very problem: "My Pixel 8 overheats."
_STATING = frozenset(
    words("run use own got host deploy upgraded moved switched kullanıyorum kullanıyoruz var")
)

# A sentence's closeness is the best cosine between one of its words and one of the question's.
_CLOSE = 0.5
_ASIDE = 0.45
_FOREIGN = 0.08
_WORDS_OF_A_SUBJECT = 3
# A reply that has no close sentence was chosen for the turn before it, and stays whole.
_BEHIND_THE_BEST = 0.15


class Closeness(NamedTuple):
    """Where each of a passage's words starts, and its best cosine to a word of the question."""

    starts: list[int]
    cosines: list[float]

    def of_sentences(self, spans: list[Span]) -> list[float]:
        # Words past the last sentence are the ticket's subject.
        ends = [bisect_left(self.starts, end) for _, end in spans]
        return [max([0.0, *self.cosines[first:after]]) for first, after in pairwise([0, *ends])]


def is_pleasantry(text: str) -> bool:
    if len(text) > _PLEASANTRY_CHARACTERS:
        return False
    # A bare "Yes." has no keywords either, and is an answer.
    return all(map(_is_polite, text.split())) and bool(_GREETING.match(text) or words(text))


def excerpt(text: str, closeness: Closeness | None, stated: Set[str]) -> str:
    """Without `closeness`, no sentence is left out for its subject.

    `stated` holds the terms of facts from this message that the context shows already.
    """
    spans = sentence_spans(text)
    sentences = [text[start:end] for start, end in spans]
    repeated = (
        {n for n, each in enumerate(sentences) if _restates(each, stated)} if stated else set()
    )
    polite = {n for n, sentence in enumerate(sentences) if is_pleasantry(sentence)}
    asides: set[int] = set()
    if closeness and len(sentences) > 1:
        close = closeness.of_sentences(spans)
        if close.index(max(close)) in repeated:
            asides = {n for n, cosine in enumerate(close) if cosine < _CLOSE}
        else:
            asides = _asides(sentences, close, polite)
    return _join(text, spans, polite | repeated, asides) if polite or repeated or asides else text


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
    distant = [n for n, cosine in enumerate(close) if cosine < _CLOSE and n not in polite]
    for n in sorted(distant, key=close.__getitem__):
        is_small_talk = _SMALL_TALK.search(sentences[n].lower())
        # A sentence with few keywords, such as "I did.", has no subject that could be foreign.
        is_foreign = close[n] < _FOREIGN and len(words(sentences[n])) >= _WORDS_OF_A_SUBJECT
        if is_small_talk or (close[n] < bar and (lengths[n] <= spare or is_foreign)):
            asides.add(n)
            spare -= lengths[n]
    return asides


def _restates(sentence: str, stated: Set[str]) -> bool:
    terms = set(words(sentence))
    return bool(terms & stated) and terms - stated <= _STATING and "?" not in sentence
