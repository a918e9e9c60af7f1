"""Customers' word on whether a fix helped."""

from sqlalchemy import delete, insert, select

from memory_service.customers.identity import ensure_customer
from memory_service.fields import now
from memory_service.ledger.counters import add_counts
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import feedback
from memory_service.resolutions.derive import derive_resolution
from memory_service.resolutions.review import find_resolution


def give_feedback(ledger: Ledger, resolution_id: str, customer_id: str, *, helped: bool) -> None:
    """Record the customer's one voice on this entry. Repeating it changes nothing."""
    with ledger.write() as db:
        pk = find_resolution(db, resolution_id).pk
        voice = {"resolution_pk": pk, "customer_pk": ensure_customer(db, customer_id)}
        if db.scalar(select(feedback.c.helped).filter_by(**voice)) == helped:
            return
        db.execute(delete(feedback).filter_by(**voice))
        db.execute(insert(feedback), {**voice, "helped": helped, "at": now()})
        add_counts(db, {"feedback.helped" if helped else "feedback.failed": 1})
        derive_resolution(db, pk)
