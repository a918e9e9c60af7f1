"""A message as the searches need it: embedded once, and split into keywords."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from anonymization.spelling import fold
from memory_service.encoder import Encoder, Span, Vector
from memory_service.index.base import Keywords
from memory_service.recall.keywords import query_keywords, word_spans, words

_LONG = 2000
_HEAD, _TAIL, _FAULTS = 400, 300, 400
_FAULT = re.compile(r"err|exception|fail|fatal|panic|denied|refused|hata", re.IGNORECASE)
# Times, counters and ids, which make every line of a log look new.
_VARYING = re.compile(r"\d[\da-f]*")

_RECENT_TURNS = 3
_RECENT_CHARACTERS = 300
_POINTS_BACK = re.compile(r"\b(?:it|that|them|those|still|again|same|hala|yine|ayni|tekrar)\b")
_VAGUE = frozenset(
    words(
        "still fail work error problem issue try get give happen help broken wrong luck else next "
        "idea thing change fix nothing see need hala yine aynı tekrar olmadı olmuyor çalışmıyor "
        "hata hatayı sorun denedim alıyorum devam ediyor"
    )
)
_SUBJECT_WORDS = 3


@dataclass(frozen=True)
class Query:
    text: str
    vector: Vector
    keywords: Keywords
    word_spans: list[Span]
    word_vectors: Vector
    """A row for each of `word_spans`."""


def parse_query(
    text: str, encoder: Encoder, recent: Sequence[str] = (), *, is_alone: bool = False
) -> Query:
    """`recent` holds the turns before the message, oldest first.

    A question that `is_alone` in the service may take two cores.
    """
    if len(text) > _LONG:
        text = _condense(text)
    if recent and _lacks_subject(text):
        before = [turn[:_RECENT_CHARACTERS] for turn in recent[-_RECENT_TURNS:]]
        text = "\n".join([*before, text])
    spans = word_spans(text)
    vector, word_vectors = encoder.with_words(text, "query", spans, split=is_alone)
    return Query(text, vector, query_keywords(text), spans, word_vectors)


def _condense(text: str) -> str:
    """Fit a pasted log to the encoder's window: its start, its end, and the faults between."""
    distinct: dict[str, str] = {}
    for line in text.splitlines():
        distinct.setdefault(_VARYING.sub("", line), line)
    text = "\n".join(distinct.values())
    between = text[_HEAD:-_TAIL].splitlines()
    faults = [
        line[max(fault.start() - 80, 0) : fault.end() + 120]
        for line in between
        if (fault := _FAULT.search(line))
    ]
    middle = "\n".join(faults or between)[:_FAULTS]
    return "\n".join([text[:_HEAD], middle, text[-_TAIL:]]) if between else text


def _lacks_subject(text: str) -> bool:
    named = set(words(text)) - _VAGUE
    return not named or (len(named) < _SUBJECT_WORDS and bool(_POINTS_BACK.search(fold(text))))
