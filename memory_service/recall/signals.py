"""What the ranker is told about each candidate passage and each word of the question."""

from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory_service.encoder import Vector
from memory_service.ledger.tables import POSITION_BITS
from memory_service.recall.candidates import Candidates, Keys, Said, best_of_ticket, standing
from memory_service.recall.dates import Period
from memory_service.recall.passages import first_name
from memory_service.recall.points import POSITION_MASK
from memory_service.recall.question import Question
from memory_service.recall.sketches import TRAITS, Comparison, compare, sketch

_STEPS = np.array([-1, 1, -2, 2])
_AROUND = ("before", "after", "two_before", "two_after")
_WINDOW = np.array([1, 0.8, 0.8, 0.5], np.float32)[:, None, None]
PLACES = ("words", *(f"words_{place}" for place in _AROUND), "words_nearby", "words_in_ticket")
WORD_SIGNALS = ("central", "spread", "best", "common", "late", "is_author")
_EXACT = 0.7
_HALF_YEAR = 180


@dataclass(frozen=True)
class Evidence:
    passages: dict[str, Vector]
    """Each signal's value for every passage."""
    matches: Vector
    """By `PLACES`, passage and question word: the nearest word's cosine."""
    words: Vector
    """By question word and `WORD_SIGNALS`: signs of how much the word matters."""
    pks: Keys
    cosines: Vector
    """Each passage's cosine to the question, or the lowest hit's if the search missed it."""
    comparison: Comparison
    named_authors: list[str]
    is_telling: NDArray[np.bool_]
    """For each question word, whether it is more than an author's name."""


def gather_evidence(question: Question, found: Candidates) -> Evidence:
    said = found.said
    keys = [passage.pk for passage in said]
    pks = np.array(keys, dtype=np.int64)
    comparison = compare(sketch(question.word_vectors), [passage.vector for passage in said])
    lowest = min(found.by_meaning.values(), default=0.0)
    cosines = np.fromiter(map(found.by_meaning.get, keys, repeat(lowest)), np.float32)
    meaning = standing(cosines, found.by_meaning)
    worded = np.fromiter(map(found.by_keywords.get, keys, repeat(0.0)), np.float32)
    keywords = standing(worded, found.by_keywords)
    traits = dict(zip(TRAITS, np.log1p(comparison.traits.T, dtype=np.float32), strict=True))

    own = np.column_stack([meaning, keywords, traits["asks"] > 0, comparison.best])
    around, ticket = _around(pks, own), best_of_ticket(pks, own)
    nearby = np.maximum(own, (around * _WINDOW).max(axis=0))
    matches = np.concatenate([own[None], around, nearby[None], ticket[None]])[:, :, 3:]

    names = {author: first_name(author) for author in {passage.author for passage in said}}
    named = [name for name in question.names if name in names.values()]
    days = np.array([passage.naive_at.toordinal() for passage in said])
    asked_before = around[0, :, 2]
    signals = {
        "meaning": meaning,
        "keywords": keywords,
        **{f"meaning_{place}": around[n, :, 0] for n, place in enumerate(_AROUND)},
        **{f"keywords_{place}": around[n, :, 1] for n, place in enumerate(_AROUND)},
        "meaning_in_ticket": ticket[:, 0],
        "keywords_in_ticket": ticket[:, 1],
        "answers_question": asked_before,
        "answers_like_question": asked_before * (around[0, :, 0] + around[0, :, 1]),
        "opens_ticket": (pks & POSITION_MASK) == 0,
        "recency": _HALF_YEAR / (_HALF_YEAR + days.max() - days),
        **traits,
    }
    # The signals below are left out when they would be 0 throughout.
    if named:
        signals["named_author"] = np.array([names[each.author] == named[0] for each in said])
        if len(named) == 1:
            signals["only_named_author"] = signals["named_author"]
    if question.period:
        signals |= _date_signals(question.period, days)
    if question.asks_when:
        signals["tells_when_asked"] = traits["tells_when"]
    if question.asks_which:
        signals["names_things_asked"] = traits["names_things"]
    if question.codes:
        signals["exact_code"] = _shares_of_codes(question.codes, said)
    if not question.is_understood:
        signals["keywords_alone"] = keywords
    words = _word_signals(question, comparison.best, named)
    is_telling = np.array([word not in named for word in question.words], dtype=bool)
    return Evidence(signals, matches, words, pks, cosines, comparison, named, is_telling)


def ticket_of(passage: Said) -> int:
    return passage.pk >> POSITION_BITS


def _around(pks: Keys, values: Vector) -> Vector:
    """By `_AROUND` and passage: the neighbour's values, or 0 if it is no candidate."""
    wanted = pks + _STEPS[:, None]
    places = np.minimum(pks.searchsorted(wanted), len(pks) - 1)
    around: Vector = values[places] * (pks[places] == wanted)[:, :, None]
    return around


def _word_signals(question: Question, best: Vector, named: list[str]) -> Vector:
    count = len(question.words)
    columns = [
        question.word_vectors @ question.query.vector,
        best.sum(axis=0) / len(best),
        best.max(axis=0),
        np.log1p((best > _EXACT).sum(axis=0)),
        np.arange(count) / max(count, 1),
        [word in named for word in question.words],
    ]
    return np.array(columns, dtype=np.float32).T


def _date_signals(period: Period, days: NDArray[np.int64]) -> dict[str, NDArray[Any]]:
    first, last = np.array([[day.toordinal() for day in ends] for ends in period.ranges]).T
    early = np.maximum(first[:, None] - days, 0)
    late = np.maximum(days - last[:, None], 0)
    return {
        "on_date": (early + late == 0).any(axis=0),
        # People tell of a thing for weeks after it, and seldom before.
        "near_date": np.exp(-early / 3 - late / 10).max(axis=0),
    }


def _shares_of_codes(codes: list[str], said: list[Said]) -> Vector:
    texts = [passage.text.lower() for passage in said]
    return np.array([sum(code in text for code in codes) / len(codes) for text in texts], "f4")
