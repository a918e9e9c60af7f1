"""Deleting a ticket, and forgetting old history."""

from datetime import timedelta

from sqlalchemy import Connection, delete, select, update

from memory_service.audit.trail import record
from memory_service.facts.derive import derive_facts
from memory_service.fields import now
from memory_service.index.changes import request_compaction
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import contributions, customers, ticket_bodies, tickets
from memory_service.resolutions.derive import derive_resolutions
from memory_service.tickets.drafts import delete_passages
from memory_service.tickets.intake import store_body
from memory_service.tickets.status import find_ticket

_FORGOTTEN_A_PASS = 200


def delete_ticket(ledger: Ledger, ticket_id: str, actor: str) -> None:
    """Remove the ticket, and derive again what it had contributed to."""
    with ledger.write() as db:
        ticket = find_ticket(db, ticket_id)
        entries = select(contributions.c.resolution_pk).filter_by(ticket_pk=ticket.pk)
        touched = db.scalars(entries).all()
        delete_passages(db, ticket.pk)
        db.execute(delete(tickets).filter_by(pk=ticket.pk))
        derive_facts(db, ticket.customer_pk)
        derive_resolutions(db, touched)
        ref = db.execute(select(customers.c.ref).filter_by(pk=ticket.customer_pk)).scalar_one()
        record(db, actor, "ticket.delete", ticket_id, customer=ref)


def forget_history(ledger: Ledger, retention_days: int) -> bool:
    """Drop the transcripts and passages of some expired tickets. Facts and resolutions stay."""
    expired = (
        select(tickets.c.pk)
        .join(ticket_bodies)
        .where(tickets.c.stage == "done")
        .where(tickets.c.happened_at < now() - timedelta(days=retention_days))
        .limit(_FORGOTTEN_A_PASS)
    )
    with ledger.write() as db:
        pks = db.scalars(expired).all()
        for pk in pks:
            _forget(db, pk)
    return len(pks) == _FORGOTTEN_A_PASS


def _forget(db: Connection, ticket_pk: int) -> None:
    delete_passages(db, ticket_pk)
    store_body(db, ticket_pk, None)
    db.execute(update(tickets).filter_by(pk=ticket_pk), {"subject": ""})
    request_compaction(db)
