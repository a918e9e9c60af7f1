"""Split a ticket's messages into passages that the encoder can read whole, and embed them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from memory_service.encoder import Encoder
from memory_service.recall.keywords import word_spans
from memory_service.recall.sentences import cut_before, shorten
from memory_service.recall.sketches import pack_passage
from memory_service.tickets.transcript import Transcript

_TOKENS = 110
_MOST_CHARACTERS = 800
# Keeps the passages of the largest ticket within their key's position bits.
_LEAST_CHARACTERS = 100
_SUBJECT_CHARACTERS = 100
# Only the first few authors are greeted by name; a pattern of thousands would be slow.
_GREETED = 20


@dataclass(frozen=True)
class Passage:
    message_id: str
    role: str
    author: str | None
    at: datetime | None
    text: str


def split_passages(transcript: Transcript, encoder: Encoder) -> list[Passage]:
    return [
        Passage(turn.id, turn.role, turn.author, turn.at, text)
        for turn in transcript.turns
        for text in _split(turn.text, encoder)
    ]


def embed_passages(subject: str, passages: Sequence[Passage], encoder: Encoder) -> list[bytes]:
    """One ticket's passages, in order, as `passages.vector` stores them."""
    addresses = _forms_of_address(passages)
    return [
        _embed(passage.text, "" if position else subject, addresses, encoder)
        for position, passage in enumerate(passages)
    ]


def first_name(author: str | None) -> str:
    return (author or "").strip().partition(" ")[0]


def _split(text: str, encoder: Encoder) -> Iterator[str]:
    start = 0
    while ahead := text[start : start + _MOST_CHARACTERS + 1]:
        tokens = encoder.tokenizer.encode(ahead, add_special_tokens=False).offsets
        fitting = tokens[_TOKENS][0] if len(tokens) > _TOKENS else _MOST_CHARACTERS
        end = cut_before(ahead, max(fitting, _LEAST_CHARACTERS))
        if passage := ahead[:end].strip():
            yield passage
        start += end


def _forms_of_address(passages: Sequence[Passage]) -> re.Pattern[str]:
    """Finds the name in "Hi Dana" and "Thanks, Dana!", which is not what the passage is about."""
    authors = list(dict.fromkeys(first_name(passage.author) for passage in passages))
    names = "|".join(re.escape(name) for name in authors[:_GREETED] if name) or "(?!)"
    return re.compile(rf"(?:,|(?<=\bHi)|(?<=\bHey)|(?<=Hello)|(?<=Thanks)) (?:{names})(?=[!?.,\n])")


def _embed(text: str, subject: str, addresses: re.Pattern[str], encoder: Encoder) -> bytes:
    # Blanking, not deleting, keeps each word where it is in the stored text.
    said = addresses.sub(lambda address: " " * len(address[0]), text)
    if subject and subject not in text:
        said += "\n" + shorten(subject, _SUBJECT_CHARACTERS)
    spans = word_spans(said)
    vector, word_vectors = encoder.with_words(said, "document", spans)
    return pack_passage(text, vector, [start for start, _ in spans], word_vectors)
