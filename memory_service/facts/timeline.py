"""From claims in order of time to the spans during which each fact held."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime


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
    for claim in claims:
        held = current.get(claim.slot)
        agrees = held is not None and claim.value in ("", held.claims[0].value)
        if claim.ended:
            if agrees:
                current.pop(claim.slot).until = claim.at
        elif held and agrees:
            held.claims.append(claim)
        else:
            if held:
                held.until = claim.at
            current[claim.slot] = Span([claim])
            every.append(current[claim.slot])
    return every
