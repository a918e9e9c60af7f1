"""Erasing a customer for real."""

import threading
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, union, update

from memory_service.audit.trail import record
from memory_service.customers.identity import find_customer
from memory_service.customers.tables import erasures
from memory_service.errors import Unavailable
from memory_service.fields import digest, new_id, now
from memory_service.index.base import CUSTOMER_MEMORY
from memory_service.index.changes import note_changes, request_compaction
from memory_service.jobs.tables import jobs
from memory_service.keys.tables import keys
from memory_service.ledger.database import Ledger
from memory_service.ledger.state import get_state, set_state
from memory_service.ledger.tables import contributions, customers, facts, feedback, passages
from memory_service.recall.points import fact_point_id
from memory_service.resolutions.derive import derive_resolutions

_UNVACUUMED = "ledger.unvacuumed"
_rewriting = threading.Lock()


def erase_customer(ledger: Ledger, customer_id: str, actor: str) -> None:
    """Erasing an unknown customer is harmless, and finishes an erasure that was cut short."""
    with ledger.write() as db:
        customer = find_customer(db, customer_id)
        ref = customer.ref if customer else new_id("cus")
        if customer:
            remove_customer(db, customer.pk)
            record(db, actor, "customer.erase", ref)
        db.execute(delete(keys).filter_by(customer_id=customer_id))
        db.execute(insert(erasures), {"ref": ref, "id_hash": digest(customer_id), "at": now()})
    finish_erasures(ledger)


def remove_customer(db: Connection, customer_pk: int) -> None:
    """Delete the customer's row, and with it every row of theirs, jobs included."""
    own = {"customer_pk": customer_pk}
    touched = db.scalars(
        union(*(select(t.c.resolution_pk).filter_by(**own) for t in (contributions, feedback)))
    ).all()
    points = [
        *db.scalars(select(passages.c.pk).filter_by(**own)),
        *map(fact_point_id, db.scalars(select(facts.c.pk).filter_by(**own))),
    ]
    db.execute(delete(customers).filter_by(pk=customer_pk))
    derive_resolutions(db, touched)
    note_changes(db, CUSTOMER_MEMORY, points)
    request_compaction(db)
    set_state(db, _UNVACUUMED, new_id("erasure"))


def finish_erasures(ledger: Ledger) -> None:
    """Rewrite the ledger's files if an erasure has left text in them."""
    # Erasures that queue up here are all covered by the next rewrite.
    with _rewriting:
        with ledger.read() as db:
            latest = get_state(db, _UNVACUUMED)
        if latest:
            ledger.vacuum()
            if not ledger.empty_log(patience_ms=10_000):
                raise Unavailable(
                    "The customer is erased, but a backup or export in progress keeps old pages"
                    " on disk. Repeat the call.",
                    retry_after=10,
                )
            with ledger.write() as db:
                if get_state(db, _UNVACUUMED) == latest:
                    set_state(db, _UNVACUUMED, None)


def was_erased_since(db: Connection, customer_id: str, moment: datetime) -> bool:
    later = select(erasures).filter_by(id_hash=digest(customer_id)).where(erasures.c.at >= moment)
    return db.execute(later).first() is not None


def forget_erased_ids(db: Connection) -> None:
    """Drop the hashes of erased ids once no earlier helpdesk fetch is left to stop."""
    earlier_fetch = select(jobs).where(
        jobs.c.reference.is_not(None), jobs.c.created_at <= erasures.c.at
    )
    spent = update(erasures).where(erasures.c.id_hash.is_not(None), ~earlier_fetch.exists())
    db.execute(spent, {"id_hash": None})
