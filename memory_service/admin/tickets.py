"""An admin's look at tickets: their cleaned transcripts, and those that failed."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import orjson
from sqlalchemy import Connection, Row, func, select

from memory_service.admin.schemas import Described, Page
from memory_service.audit.tables import audit
from memory_service.audit.trail import record
from memory_service.errors import NotFound
from memory_service.fields import now
from memory_service.jobs.tables import jobs
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import customers, ticket_bodies, tickets
from memory_service.tickets.schemas import TicketStatus
from memory_service.tickets.status import TICKET_STATUSES

_VIEW = "ticket.view"
# The review queue shows the same tickets again after each decision.
_SAME_LOOK = timedelta(minutes=15)


class Said(Described):
    id: str
    role: str
    text: str
    author: str | None = None
    at: datetime | None = None


class TicketView(Described):
    id: str
    customer_id: str
    subject: str
    status: TicketStatus
    error: str | None
    happened_at: datetime
    messages: list[Said]
    """With secrets masked. Empty until the ticket is processed, and once it has expired."""


class Failure(Described):
    ticket_id: str | None
    reference: str | None
    """For a ticket that could not be fetched: its helpdesk, and its id there."""
    error: str
    attempts: int
    created_at: datetime


class Failures(Described):
    failures: list[Failure]
    total: int


def view_ticket(ledger: Ledger, ticket_id: str, actor: str) -> TicketView:
    found = view_tickets(ledger, [ticket_id], actor)
    if not found:
        raise NotFound("No ticket has that id.")
    return found[ticket_id]


def view_tickets(ledger: Ledger, ticket_ids: Sequence[str], actor: str) -> dict[str, TicketView]:
    wanted = (
        TICKET_STATUSES.add_columns(customers.c.ref, ticket_bodies.c.body)
        .outerjoin(ticket_bodies, ticket_bodies.c.ticket_pk == tickets.c.pk)
        .where(tickets.c.id.in_(ticket_ids))
    )
    seen_lately = select(audit.c.object_id, audit.c.action).where(
        audit.c.object_id.in_(ticket_ids), audit.c.actor == actor, audit.c.at > now() - _SAME_LOOK
    )
    with ledger.read() as db:
        rows = db.execute(wanted).all()
        seen = set(db.execute(seen_lately))
    if unseen := [row for row in rows if (row.id, _VIEW) not in seen]:
        with ledger.write() as db:
            for row in unseen:
                record(db, actor, _VIEW, row.id, customer=row.ref)
    return {row.id: TicketView(**row._asdict(), messages=_cleaned_messages(row)) for row in rows}


def list_failures(db: Connection, page: Page) -> Failures:
    failed = (
        select(tickets.c.id.label("ticket_id"), jobs)
        .select_from(jobs.outerjoin(tickets))
        .where(jobs.c.failed.is_(True))
        .order_by(jobs.c.pk.desc())
        .limit(page.limit)
        .offset(page.offset)
    )
    return Failures(
        failures=list(map(Failure.model_validate, db.execute(failed))),
        total=db.execute(select(func.count()).where(jobs.c.failed.is_(True))).scalar_one(),
    )


def _cleaned_messages(ticket: Row[Any]) -> list[Said]:
    # Until a worker has had it, the body still holds its secrets and private notes.
    if ticket.stage == "received" or ticket.body is None:
        return []
    return [Said(**message) for message in orjson.loads(ticket.body)["messages"]]
