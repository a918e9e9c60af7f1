"""Choosing the reply that solved a ticket."""

import re

from memory_service.encoder import Encoder
from memory_service.tickets.transcript import Fix, Transcript
from workers.extraction.sentences import sentences

_WORKED = re.compile(r"thank|works|worked|fixed|solved|did it|ok now|düzeldi|teşekkür", re.I)
_FAILED = re.compile(r"still|no change|n't work|not work|hâlâ|hala|olmadı", re.I)


class FixFinder:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def find(self, transcript: Transcript) -> Fix | None:
        turns = transcript.turns
        replies = [at for at, turn in enumerate(turns) if turn.role == "agent" and at]
        for at in reversed(replies):
            answer = " ".join(turn.text for turn in turns[at + 1 : at + 2] if turn.role != "agent")
            confirmed = bool(_WORKED.search(answer)) and not _FAILED.search(answer)
            closes = at == len(turns) - 1 and transcript.outcome == "resolved"
            if confirmed or (closes and "?" not in turns[at].text):
                problem = f"{transcript.subject}\n{' '.join(sentences(turns[0].text)[:4])}"
                solution = " ".join(sentences(turns[at].text)[:8])
                return Fix(problem.strip(), solution, (turns[at].id,), confirmed)
        return None
