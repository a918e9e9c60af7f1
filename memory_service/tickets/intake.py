"""Accepting tickets. Once this returns, the ledger has them."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, insert, select, update

from memory_service.audit.trail import record
from memory_service.customers.identity import ensure_customer
from memory_service.errors import Conflict
from memory_service.fields import digest, now
from memory_service.jobs.queue import enqueue_ticket, retry_failed
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import ticket_bodies, tickets
from memory_service.tickets.schemas import Receipt, Ticket
from memory_service.tickets.status import find_ticket


def accept_tickets(
    ledger: Ledger, batch: Sequence[Ticket], *, live: bool, trusted: bool = True
) -> list[Receipt]:
    """Store all of the tickets or, on any error, none."""
    receipts = []
    with ledger.write() as db:
        for position, ticket in enumerate(batch):
            try:
                receipts.append(accept_ticket(db, ticket, live=live, trusted=trusted))
            except Conflict as error:
                field = "id" if live else f"tickets.{position}.id"
                raise Conflict(
                    f"{field}: {error.detail} Nothing was stored.", field=field
                ) from None
    return receipts


def accept_ticket(db: Connection, ticket: Ticket, *, live: bool, trusted: bool = True) -> Receipt:
    body = ticket.model_dump_json(exclude_defaults=True)
    customer_pk = ensure_customer(db, ticket.customer.id)
    known = db.execute(select(tickets).filter_by(id=ticket.id)).first()
    if known and known.customer_pk != customer_pk:
        raise Conflict("A ticket with this id belongs to another customer.")
    if known and known.content_hash == digest(body):
        retry_failed(db, known.pk)
        return Receipt(id=ticket.id, status=find_ticket(db, ticket.id).status)

    # An undated ticket keeps the time of its first arrival, or resending would make it newer.
    last_message_at = max((m.at for m in ticket.messages if m.at), default=None)
    happened_at = ticket.closed_at or last_message_at or (known.happened_at if known else now())
    row = {
        "content_hash": digest(body),
        "stage": "received",
        "trusted": trusted,
        "happened_at": happened_at,
        "received_at": now(),
    }
    if known:
        pk = known.pk
        db.execute(update(tickets).filter_by(pk=pk), row)
    else:
        new = {"id": ticket.id, "customer_pk": customer_pk, "subject": "", **row}
        pk = db.execute(insert(tickets).returning(tickets.c.pk), new).scalar_one()
    store_body(db, pk, body)
    enqueue_ticket(db, pk, backfill=not live)
    return Receipt(id=ticket.id, status="queued")


def retry_tickets(ledger: Ledger, ticket_id: str | None, actor: str) -> int:
    """Queue one failed ticket again, or all of them, and return how many."""
    with ledger.write() as db:
        retried = retry_failed(db, find_ticket(db, ticket_id).pk if ticket_id else None)
        if retried:
            record(db, actor, "ticket.retry", ticket_id or "tickets", count=retried)
    return retried


def store_body(db: Connection, ticket_pk: int, body: str | None) -> None:
    db.execute(delete(ticket_bodies).filter_by(ticket_pk=ticket_pk))
    if body is not None:
        db.execute(insert(ticket_bodies), {"ticket_pk": ticket_pk, "body": body})
