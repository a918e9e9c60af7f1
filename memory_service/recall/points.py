"""A customer's passages and current facts as index points."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from memory_service.encoder import unpack
from memory_service.index.base import TENANT_LABEL, Labels, Point
from memory_service.ledger.tables import customers, facts, passages
from memory_service.recall.keywords import document_keywords

# Far above any passage's key, and still exact as a JSON number.
FACT_BIT = 1 << 52


def fact_point_id(fact_pk: int) -> int:
    return FACT_BIT | fact_pk


def customer_labels(customer_ref: str) -> Labels:
    """The label on each of a customer's points, and the filter of every search among them."""
    return {TENANT_LABEL: [customer_ref]}


def customer_points(db: Connection, point_ids: Iterable[int]) -> list[Point]:
    """Ids that are gone, and facts that no longer hold, are left out."""
    ids = list(point_ids)
    said = (
        select(passages.c.pk, passages.c.text, passages.c.vector, customers.c.ref)
        .join(customers, customers.c.pk == passages.c.customer_pk)
        .where(passages.c.pk.in_([id for id in ids if id < FACT_BIT]))
    )
    known = (
        select(facts.c.pk + FACT_BIT, facts.c.text, facts.c.vector, customers.c.ref)
        .join(customers, customers.c.pk == facts.c.customer_pk)
        .where(facts.c.pk.in_([id - FACT_BIT for id in ids if id >= FACT_BIT]))
        .where(facts.c.until.is_(None))
    )
    return [
        Point(id, unpack(vector), document_keywords(text), customer_labels(ref))
        for id, text, vector, ref in [*db.execute(said), *db.execute(known)]
    ]
