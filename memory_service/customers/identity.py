"""From the id that callers use to the customer's row."""

from typing import Any

from sqlalchemy import Connection, Row, insert, select

from memory_service.fields import new_id
from memory_service.ledger.tables import customers


def find_customer(db: Connection, customer_id: str) -> Row[Any] | None:
    return db.execute(select(customers).where(customers.c.id == customer_id)).first()


def ensure_customer(db: Connection, customer_id: str) -> int:
    """The customer's `pk`. Call it inside a write."""
    known = find_customer(db, customer_id)
    if known:
        return int(known.pk)
    added = insert(customers).values(id=customer_id, ref=new_id("cus")).returning(customers.c.pk)
    return int(db.execute(added).scalar_one())
