"""Search the index within one customer, and load what is worth ranking from the ledger."""

from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    ARRAY,
    JSON,
    BigInteger,
    Connection,
    DateTime,
    any_,
    bindparam,
    func,
    select,
    type_coerce,
)

from memory_service.encoder import Vector
from memory_service.index.base import Collection, Hits
from memory_service.ledger.tables import POSITION_BITS, customers, passages, tickets
from memory_service.recall.points import FACT_BIT, customer_labels
from memory_service.recall.question import Question

Keys = NDArray[np.int64]

_DEPTH = 64
_CANDIDATES = 80
# An answer often shares no word with the question, while the turn that prompted it does.
_STEPS = np.array([0, 1, -1, 2, -2])
_PASSED_ON = np.array([1, 0.5, 0.3, 0.3, 0.15])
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


_CUSTOMER = select(customers.c.pk, customers.c.ref).where(customers.c.id == bindparam("id"))
_SAID = (
    select(*passages.c[Said._fields[:-3]], *tickets.c["id", "subject"])
    .add_columns(type_coerce(passages.c.at, DateTime))
    .join(tickets, tickets.c.pk == passages.c.ticket_pk)
    # Adding 0 keeps the planner on the given keys, not on all of a large customer's rows.
    .where(passages.c.customer_pk + 0 == bindparam("customer"))
    .order_by(passages.c.pk)
)
# The keys go as one parameter, so that the statement is prepared once.
_LISTED = select(func.json_each(bindparam("pks", type_=JSON)).table_valued("value").c.value)
_BY_KEY = {
    "sqlite": _SAID.where(passages.c.pk.in_(_LISTED)),
    "postgresql": _SAID.where(passages.c.pk == any_(bindparam("pks", type_=ARRAY(BigInteger)))),
}
_SOLUTION = _SAID.where(
    passages.c.pk.between(bindparam("first"), bindparam("last")), passages.c.solved
).limit(4)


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
    customer = db.execute(_CUSTOMER, {"id": customer_id}).first()
    if customer is None:
        return None
    where, depth = customer_labels(customer.ref), max(_DEPTH, limit)
    by_meaning = collection.search(question.query.vector, where, depth)
    by_keywords = collection.search(question.keywords, where, depth)
    pks = _with_neighbours(by_meaning, by_keywords)[: max(_CANDIDATES, 2 * limit)].tolist()
    rows = db.execute(_BY_KEY[db.dialect.name], {"customer": customer.pk, "pks": pks}).all()
    return Candidates(customer.pk, by_meaning, by_keywords, list(map(Said._make, rows)))


def load_solution(db: Connection, customer_pk: int, ticket_pk: int) -> list[Said]:
    first, after = ticket_pk << POSITION_BITS, (ticket_pk + 1) << POSITION_BITS
    rows = db.execute(_SOLUTION, {"customer": customer_pk, "first": first, "last": after - 1})
    return list(map(Said._make, rows))


def standing(scores: Vector, hits: Hits) -> Vector:
    """Scores from 0, for anything the search didn't return, to 1 for its best hit."""
    ordered = hits.values()
    lowest = next(reversed(ordered)) if len(hits) >= _DEPTH else 0.0
    span = max(next(iter(ordered), 0.0) - lowest, 1e-6)
    above: Vector = np.maximum(scores - lowest, 0, dtype=np.float32)
    return above / np.float32(span)


def best_of_ticket(pks: Keys, values: Vector) -> Vector:
    """Each row's highest values within its ticket. The keys must be sorted."""
    ticket = pks >> POSITION_BITS
    opens = np.concatenate([[True], ticket[1:] != ticket[:-1]])
    best: Vector = np.maximum.reduceat(values, opens.nonzero()[0])[opens.cumsum() - 1]
    return best


def _with_neighbours(*searches: Hits) -> Keys:
    """Keys of the hit passages and of those around them, the most promising first."""
    ids = np.fromiter(chain(*searches), np.int64)
    scores = np.concatenate(
        [standing(np.fromiter(hits.values(), np.float32), hits) for hits in searches]
    )
    is_passage = ids < FACT_BIT
    if not is_passage.any():
        return ids[:0]
    pks, places = np.unique((ids[is_passage, None] + _STEPS).ravel(), return_inverse=True)
    promise = np.bincount(places, (scores[is_passage, None] * _PASSED_ON).ravel()).astype(
        np.float32
    )
    promise += _FROM_TICKET * best_of_ticket(pks, promise)
    return pks[np.argsort(-promise)]
