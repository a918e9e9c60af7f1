"""Choose the facts that a context should show."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from memory_service.encoder import unpack
from memory_service.ledger.lookups import Lookup
from memory_service.ledger.tables import facts
from memory_service.recall.candidates import Candidates, Said
from memory_service.recall.keywords import words
from memory_service.recall.points import FACT_BIT
from memory_service.recall.question import Question
from memory_service.resolutions.reading import Reading

# Beyond those that the index finds, the best confirmed and the newest are weighed.
_LOADED = 48
_CORE = 4
_RELEVANT = 0.3
_MOST = 12
_SHARED_WORD = 0.3
_A_CONFIRMATION = 0.03
_MOST_CONFIRMATIONS = 4
_STEEPNESS = 5


class Fact(NamedTuple):
    pk: int
    id: str
    slot: str
    value: str
    text: str
    ticket_id: str | None
    message_id: str | None
    since: datetime
    until: datetime | None
    confirmations: int
    vector: bytes


_OWN = select(*facts.c[Fact._fields]).where(facts.c.customer_pk == bindparam("customer"))
_HAS_ENDED = facts.c.until.is_not(None)
_BY_WORTH = _OWN.order_by(_HAS_ENDED, facts.c.confirmations.desc(), facts.c.confirmed_at.desc())
_LIKELIEST = Lookup(_BY_WORTH.limit(_LOADED), Fact)
_BY_KEY = Lookup(_OWN, Fact, by=facts.c.pk)
_SUPERSEDED = Lookup(_OWN.where(_HAS_ENDED), Fact)


@dataclass(frozen=True)
class Weighed:
    fact: Fact
    relevance: float

    @property
    def share(self) -> float:
        """Relevance on the scale of the passages' shares, so that a search can list both."""
        return min(max(self.relevance, 0), 1) ** _STEEPNESS

    @property
    def worth(self) -> float:
        repeats = min(self.fact.confirmations - 1, _MOST_CONFIRMATIONS)
        return self.relevance + _A_CONFIRMATION * repeats


@dataclass(frozen=True)
class Known:
    current: list[Weighed]
    """The worthiest first."""
    superseded: list[Fact]

    def for_context(self) -> list[Weighed]:
        """A few core facts whatever the question, and more if they bear on it."""
        return [
            weighed
            for place, weighed in enumerate(self.current[:_MOST])
            if place < _CORE or weighed.relevance >= _RELEVANT
        ]

    def is_outdated(self, said: Said, terms: set[str]) -> bool:
        """Whether these terms of a message state a fact that has changed since."""
        for old in self.superseded:
            value = words(old.value)
            if not (value and terms.issuperset(value) and old.until and said.at < old.until):
                continue
            if (said.ticket_id, said.message_id) == (old.ticket_id, old.message_id):
                return True
            # A bare number can be anything, and the ticket that told of the change is not stale.
            changed_in = [new.fact.ticket_id for new in self.current if new.fact.slot == old.slot]
            is_named = not "".join(value).isdigit() or terms.issuperset(words(old.slot))
            if is_named and said.ticket_id not in changed_in:
                return True
        return False


def weigh_facts(db: Connection, found: Candidates, question: Question, reading: Reading) -> Known:
    rows = _LIKELIEST.rows(db, customer=found.customer_pk)
    if len(rows) == _LOADED:
        hits = [id - FACT_BIT for id in [*found.by_meaning, *found.by_keywords] if id >= FACT_BIT]
        rows += _BY_KEY.rows(db, customer=found.customer_pk, keys=hits)
        rows += _SUPERSEDED.rows(db, customer=found.customer_pk)
    loaded = {fact.pk: fact for fact in rows}.values()
    current = [fact for fact in loaded if fact.until is None]
    superseded = [fact for fact in loaded if fact.until]
    if not current:
        return Known([], superseded)
    vectors = unpack(b"".join(fact.vector for fact in current)).reshape(len(current), -1)
    cosines = (vectors @ question.query.vector).tolist()
    asked = set(words(question.query.text))
    weighed = [
        Weighed(
            fact,
            reading.meaning(cosine) * question.is_understood
            + _SHARED_WORD * bool(asked.intersection(words(f"{fact.slot} {fact.value}"))),
        )
        for fact, cosine in zip(current, cosines, strict=True)
    ]
    return Known(sorted(weighed, key=lambda each: -each.worth), superseded)
