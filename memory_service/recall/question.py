"""What a query asks of a customer's history, beyond its meaning."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np

from memory_service.encoder import Vector
from memory_service.index.base import Keywords
from memory_service.recall.dates import Period, named_period
from memory_service.recall.keywords import with_marks
from memory_service.recall.points import author_mark
from memory_service.recall.query import Query

_MOST_WORDS = 12
_MOST_CODES = 8
_CODE = re.compile(r"\w*\d[\w.-]+\d\w*|[A-Za-z]+-?\d{2,}|[A-Z]{2,}_\w+|[A-Z]\w+(?:Error|Exception)")
# Someone who is greeted, signs or introduces themselves is not what the message asks about.
_ADDRESSED = re.compile(
    r"(?:\b(?i:hi|hey|hello|dear|thanks|this is|i'm|i am|merhaba|ben),? )(\w+)"
    r"|\b(\w+) here\b|[,.?!\n-] ?(\w+)(?: \w+)?[.!]?\s?$"
)
_ASKS_WHEN = re.compile(r"\b(?:when|how long|(?:what|which) (?:day|month|year)|ne zaman)\b", re.I)
_ASKS_WHICH = re.compile(r"\b(?:which|where|who|names?|hangi|nerede|kim)\b", re.I)


@dataclass(frozen=True)
class Question:
    query: Query
    keywords: Keywords
    """The query's keywords, with marks for the authors and dates that it may name."""
    words: list[str]
    word_vectors: Vector
    """A unit vector for each of `words`."""
    names: list[str]
    """Those of `words` that may be the name of someone who is asked about."""
    codes: list[str]
    """Error codes, versions and ids in lower case. Only the very same one is a match."""
    period: Period | None
    asks_when: bool
    asks_which: bool
    is_understood: bool
    """False when the encoder doesn't know the language, and only keywords can be trusted."""


def read_question(query: Query, today: date, *, is_understood: bool) -> Question:
    period = named_period(query.text, today)
    after, before = period.span if period else (0, 0)
    lengths = np.sqrt((query.word_vectors**2).sum(axis=1))
    units = query.word_vectors / np.maximum(lengths, 1e-9)[:, None]
    centrality = (units @ query.vector).tolist()
    places = {
        query.text[start:end]: place
        for place, (start, end) in enumerate(query.word_spans)
        if not after <= start < before and centrality[place]
    }
    central = sorted(places, key=lambda word: -centrality[places[word]])[:_MOST_WORDS]
    words = sorted(central, key=places.__getitem__)
    addressed = {name for names in _ADDRESSED.findall(query.text) for name in names}
    names = [word for word in words if word[0].isupper() and word not in addressed]
    marks = [author_mark(name) for name in names]
    return Question(
        query,
        with_marks(query.keywords, marks + (period.marks() if period else [])),
        words,
        units[[places[word] for word in words]],
        names,
        [word.lower() for word in places if _CODE.fullmatch(word)][:_MOST_CODES],
        period,
        bool(_ASKS_WHEN.search(query.text)),
        bool(_ASKS_WHICH.search(query.text)),
        is_understood,
    )
