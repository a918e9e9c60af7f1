"""A message as the searches need it: embedded once, and split into keywords."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory_service.encoder import Encoder, Vector
from memory_service.index.base import Keywords
from memory_service.recall.keywords import query_keywords, words

_MAX_CHARACTERS = 4000
# A message with this many keywords names its own subject.
_SELF_SUFFICIENT = 4
_RECENT_CHARACTERS = 400


@dataclass(frozen=True)
class Query:
    text: str
    vector: Vector
    keywords: Keywords


def parse_query(text: str, encoder: Encoder, recent: Sequence[str] = ()) -> Query:
    """`recent` holds the turns before the message, oldest first."""
    if len(text) > _MAX_CHARACTERS:
        text = f"{text[: _MAX_CHARACTERS // 2]}\n{text[-_MAX_CHARACTERS // 2 :]}"
    if recent and len(set(words(text))) < _SELF_SUFFICIENT:
        text = "\n".join([text, *(turn[:_RECENT_CHARACTERS] for turn in reversed(recent[-3:]))])
    return Query(text, encoder.query(text), query_keywords(text))
