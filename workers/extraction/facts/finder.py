"""The local fact extractor."""

import re

from memory_service.encoder import Encoder
from memory_service.tickets.transcript import FactClaim, Transcript

_NAME = r"[a-z]?[A-Z][\w.+#-]*\w(?: (?:[A-Z]\w*|\d[\d.]*\d|\d))*"
_STATEMENT = re.compile(
    r"(?:^|[.!?] )(?:I|We) (?:also )?(?:use|run|have|are on|am on|deploy on|\w+ upgrading to)"
    rf" (?:an? |the )?({_NAME})( plan)?"
)


class FactFinder:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def find(self, transcript: Transcript) -> list[FactClaim]:
        claims = []
        for turn in transcript.turns:
            for name, plan in _STATEMENT.findall(turn.text) if turn.role == "customer" else ():
                slot = "plan" if plan else name.split()[0].lower()
                claims.append(FactClaim(f"Uses {name}{plan}", slot, name.lower(), turn.id))
        return claims
