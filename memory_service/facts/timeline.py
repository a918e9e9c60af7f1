"""From claims in order of time to the spans during which each fact held."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from anonymization.spelling import fold


@dataclass(frozen=True)
class Claim:
    pk: int
    ticket_id: str | None
    message_id: str | None
    slot: str
    value: str
    ended: bool
    at: datetime
    text: str


@dataclass
class Span:
    claims: list[Claim]
    """The claim that began the fact, then those that confirmed it."""
    until: datetime | None = None


def spans(claims: Iterable[Claim]) -> list[Span]:
    """Every fact, past and current, oldest first. `claims` must come oldest first too."""
    every: list[Span] = []
    current: dict[str, Span] = {}
    for _, group in groupby(claims, key=lambda claim: (claim.ticket_id, claim.message_id)):
        message = list(group)
        for position, claim in enumerate(message):
            held = current.get(claim.slot)
            if claim.ended:
                restated = {(one.slot, one.value) for one in message[position:] if not one.ended}
                for fact in [span.claims[0] for span in current.values()]:
                    if _ends(claim, fact) and (fact.slot, fact.value) not in restated:
                        current.pop(fact.slot).until = claim.at
            elif held and claim.value in ("", held.claims[0].value):
                held.claims.append(claim)
            else:
                if held:
                    held.until = claim.at
                current[claim.slot] = Span([claim])
                every.append(current[claim.slot])
    return every


def _ends(end: Claim, fact: Claim) -> bool:
    """Leaving "Postgres" ends "Neon Postgres" too, but leaving Node 18 doesn't end Node 22."""
    if end.value and fact.value and not re.match(rf"{re.escape(end.value)}\b", fact.value):
        return False
    if end.slot == fact.slot:
        return True
    # Slots such as "plan:" name a topic, not a thing.
    if end.slot.endswith(":") or fact.slot.endswith(":"):
        return False
    return _words(end.slot) <= _words(f"{fact.slot} {fact.text}")


def _words(text: str) -> set[str]:
    return set(re.findall(r"[\w+#]+", fold(text)))
