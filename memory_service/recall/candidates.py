"""Search the index within one customer, and load what is worth ranking from the ledger."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, DateTime, bindparam, select, type_coerce

from memory_service.encoder import Vector
from memory_service.index.base import Collection, Hits
from memory_service.ledger.lookups import Lookup
from memory_service.ledger.tables import POSITION_BITS, customers, passages, tickets
from memory_service.recall.points import FACT_BIT, customer_labels
from memory_service.recall.question import Question

Keys = NDArray[np.int64]

_DEPTH = 56
_CANDIDATES = 64
# An answer often shares no word with the question, while the turn that prompted it does.
_PASSED_ON = ((1, 0.5), (-1, 0.3), (2, 0.3), (-2, 0.15))
_WORTH_PASSING_ON = 0.1
_FROM_TICKET = 0.4


class Said(NamedTuple):
    """A passage with its ticket."""

    pk: int
    message_id: str
    role: str
    author: str | None
    solved: bool
    text: str
    vector: bytes
    ticket_id: str
    subject: str
    naive_at: datetime
    """In UTC. Giving every candidate its zone takes longer than ranking them."""

    @property
    def at(self) -> datetime:
        return self.naive_at.replace(tzinfo=UTC)


_CUSTOMER = Lookup(
    select(*customers.c["pk", "ref"]).where(customers.c.id == bindparam("id")), tuple
)
_SAID = (
    select(*passages.c[Said._fields[:-3]], *tickets.c["id", "subject"])
    .add_columns(type_coerce(passages.c.at, DateTime))
    .join(tickets, tickets.c.pk == passages.c.ticket_pk)
    # Adding 0 keeps the planner on the given keys, not on all of a large customer's rows.
    .where(passages.c.customer_pk + 0 == bindparam("customer"))
    .order_by(passages.c.pk)
)
_BY_KEY = Lookup(_SAID, Said, by=passages.c.pk)
_IN_TICKET = passages.c.pk.between(bindparam("first"), bindparam("last"))
_SOLUTION = Lookup(_SAID.where(_IN_TICKET, passages.c.solved).limit(4), Said)


@dataclass(frozen=True)
class Candidates:
    customer_pk: int
    by_meaning: Hits
    by_keywords: Hits
    said: list[Said]
    """In order of ticket and position."""


def find_candidates(
    db: Connection, collection: Collection, customer_id: str, question: Question, limit: int = 0
) -> Candidates | None:
    """None for a new customer. The index filters by customer, and the ledger does so again."""
    known = _CUSTOMER.rows(db, id=customer_id)
    if not known:
        return None
    [(customer_pk, ref)] = known
    where, depth = customer_labels(ref), max(_DEPTH, limit)
    by_meaning = collection.search(question.query.vector, where, depth)
    by_keywords = collection.search(question.keywords, where, depth)
    pks = _with_neighbours(by_meaning, by_keywords)[: max(_CANDIDATES, 2 * limit)]
    said = _BY_KEY.rows(db, customer=customer_pk, keys=pks)
    return Candidates(customer_pk, by_meaning, by_keywords, said)


def load_solution(db: Connection, customer_pk: int, ticket_pk: int) -> list[Said]:
    first, after = ticket_pk << POSITION_BITS, (ticket_pk + 1) << POSITION_BITS
    return _SOLUTION.rows(db, customer=customer_pk, first=first, last=after - 1)


def standing(scores: Vector, hits: Hits) -> Vector:
    """Scores from 0, for anything the search didn't return, to 1 for its best hit."""
    lowest, span = _range(hits)
    above: Vector = np.maximum(scores - lowest, 0, dtype=np.float32)
    return above / np.float32(span)


def best_of_ticket(pks: Keys, values: Vector) -> Vector:
    """Each row's highest values within its ticket. The keys must be sorted."""
    ticket = pks >> POSITION_BITS
    opens = np.concatenate([[True], ticket[1:] != ticket[:-1]])
    best: Vector = np.maximum.reduceat(values, opens.nonzero()[0])[opens.cumsum() - 1]
    return best


def _with_neighbours(*searches: Hits) -> list[int]:
    """Keys of the hit passages and of those around them, the most promising first."""
    found: dict[int, float] = {}
    for hits in searches:
        lowest, span = _range(hits)
        for pk, score in hits.items():
            if pk < FACT_BIT:
                found[pk] = found.get(pk, 0) + (score - lowest) / span
    promise = defaultdict(float, found)
    for pk, score in found.items():
        if score > _WORTH_PASSING_ON:
            for step, share in _PASSED_ON:
                promise[pk + step] += share * score
    # In this order, a ticket's best hit is the last to be written.
    rising = sorted(found, key=promise.__getitem__)
    of_ticket = {pk >> POSITION_BITS: _FROM_TICKET * promise[pk] for pk in rising}
    helped = {pk: own + of_ticket.get(pk >> POSITION_BITS, 0) for pk, own in promise.items()}
    return sorted(helped, key=helped.__getitem__, reverse=True)


def _range(hits: Hits) -> tuple[float, float]:
    """The score of what a search only just missed, and how far above that its best hit is."""
    ordered = hits.values()
    lowest = next(reversed(ordered)) if len(hits) >= _DEPTH else 0.0
    return lowest, max(next(iter(ordered), 0.0) - lowest, 1e-6)
