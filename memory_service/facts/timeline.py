"""From claims in order of time to the spans during which each fact held."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

import Stemmer

from anonymization.spelling import fold

BY_HAND = "manual:"
"""What the slot of a fact that was added over HTTP begins with."""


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
    by_hand: set[str] = set()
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
                if claim.slot.startswith(BY_HAND):
                    by_hand.add(claim.slot)
                for slot in _outdated(claim, current, by_hand):
                    current.pop(slot).until = claim.at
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


def _outdated(claim: Claim, current: dict[str, Span], by_hand: set[str]) -> list[str]:
    """The slots of facts from tickets that one added by hand replaces, or the other way round."""
    if claim.slot in by_hand:
        return [s for s in current.keys() - by_hand if _rivals(claim, current[s].claims[0])]
    return [s for s in current.keys() & by_hand if _rivals(current[s].claims[0], claim)]


def _rivals(by_hand: Claim, found: Claim) -> bool:
    """A fact added by hand has no slot, so its words must show that it is another value of one."""
    said, thing = _words(by_hand.text), _words(found.slot)
    rest = said - _words(found.text) - _LEADS
    if not (rest and found.value and thing <= said):
        return False
    # Any more would be lost with it, as Redis would from "Runs Node 18 and Redis".
    return len(rest) == 1 if found.slot.endswith(":") else all(map(str.isdigit, rest))


def _words(text: str) -> set[str]:
    # A stemmer may not be shared between threads.
    return set(Stemmer.Stemmer("english", 0).stemWords(re.findall(r"[\w+#]+", fold(text))))


_LEADS = _words("a an the is are on has have uses runs owns")
