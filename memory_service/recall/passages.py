"""Split a ticket's messages into passages that the encoder can read whole."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from memory_service.encoder import Encoder, pack
from memory_service.tickets.transcript import Transcript

_PASSAGE_TOKENS = 120
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*")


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
    return [pack(encoder.document(passage.text)) for passage in passages]


def _split(text: str, encoder: Encoder) -> Iterator[str]:
    held: list[str] = []
    used = 0
    for sentence in _SENTENCE_END.split(text):
        for piece in textwrap.wrap(sentence, 400):
            tokens = len(encoder.tokenizer.encode(piece))
            if held and used + tokens > _PASSAGE_TOKENS:
                yield " ".join(held)
                held, used = [], 0
            held.append(piece)
            used += tokens
    if held:
        yield " ".join(held)
