"""The forum threads that the models are fitted on."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from benchmarks.data import read_records
from benchmarks.extraction import is_held_out
from memory_service.tickets.schemas import Ticket
from memory_service.tickets.transcript import Transcript
from workers.cleaning import clean


@dataclass(frozen=True)
class Thread:
    transcript: Transcript
    solution_id: str | None


def read_threads(data: Path, *, hold_out: bool) -> list[Thread]:
    """Solved and unfinished threads, with or without those that the benchmark holds out."""
    marked = {row["ticket_id"]: row["message_id"] for row in read_records(data, "forum/solutions")}
    return [
        Thread(clean(Ticket.model_validate(ticket)), marked.get(ticket["id"]))
        for ticket in read_records(data, "forum/tickets") + read_records(data, "forum/unfinished")
        if not (hold_out and is_held_out(ticket["id"]))
    ]


def digest(sentence: str) -> str:
    """Labels name the forum's sentences by digest, since the text is not ours to keep."""
    return hashlib.sha256(sentence.encode()).hexdigest()[:8]
