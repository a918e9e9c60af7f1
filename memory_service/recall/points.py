"""A customer's passages and current facts as index points."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Row, select

from anonymization.spelling import fold
from memory_service.encoder import unpack
from memory_service.index.base import TENANT_LABEL, Labels, Point
from memory_service.ledger.tables import POSITION_BITS, customers, facts, passages, tickets
from memory_service.recall.dates import date_marks
from memory_service.recall.keywords import document_keywords, with_marks
from memory_service.recall.passages import first_name
from memory_service.recall.sketches import passage_vector

# Far above any passage's key, and still exact as a JSON number.
FACT_BIT = 1 << 52
POSITION_MASK = (1 << POSITION_BITS) - 1


def fact_point_id(fact_pk: int) -> int:
    return FACT_BIT | fact_pk


def customer_labels(customer_ref: str) -> Labels:
    """The label on each of a customer's points, and the filter of every search among them."""
    return {TENANT_LABEL: [customer_ref]}


def author_mark(name: str) -> str:
    return f"by:{fold(name)}"


def customer_points(db: Connection, point_ids: Iterable[int]) -> list[Point]:
    """Ids that are gone, and facts that no longer hold, are left out."""
    ids = list(point_ids)
    said = (
        select(passages, tickets.c.subject, customers.c.ref)
        .join(tickets, tickets.c.pk == passages.c.ticket_pk)
        .join(customers, customers.c.pk == passages.c.customer_pk)
        .where(passages.c.pk.in_([id for id in ids if id < FACT_BIT]))
    )
    known = (
        select(facts.c.pk, facts.c.text, facts.c.vector, customers.c.ref)
        .join(customers, customers.c.pk == facts.c.customer_pk)
        .where(facts.c.pk.in_([id - FACT_BIT for id in ids if id >= FACT_BIT]))
        .where(facts.c.until.is_(None))
    )
    return [*map(_passage_point, db.execute(said)), *map(_fact_point, db.execute(known))]


def _passage_point(row: Row[*tuple[Any, ...]]) -> Point:
    text = row.text if row.pk & POSITION_MASK else f"{row.subject}\n{row.text}"
    marks = [*date_marks(row.at.date()), author_mark(first_name(row.author))]
    keywords = with_marks(document_keywords(text), marks)
    return Point(row.pk, passage_vector(row.vector), keywords, customer_labels(row.ref))


def _fact_point(row: Row[*tuple[Any, ...]]) -> Point:
    keywords = document_keywords(row.text)
    return Point(fact_point_id(row.pk), unpack(row.vector), keywords, customer_labels(row.ref))
