"""Where tickets stand, derived from their stage and their job."""

from typing import Any

from sqlalchemy import Connection, Row, case, func, select

from memory_service.errors import NotFound
from memory_service.jobs.tables import jobs
from memory_service.ledger.tables import (
    claims,
    contributions,
    customers,
    facts,
    resolutions,
    tickets,
)
from memory_service.tickets.schemas import TicketCounts, TicketFact, TicketReport, TicketResolution

_JOB_STATUS = case(
    (jobs.c.failed, "failed"), (jobs.c.holder.is_(None), "queued"), else_="processing"
)
_STATUS = case(
    (tickets.c.stage == "done", "done"),
    (tickets.c.stage == "received", _JOB_STATUS),
    else_="processing",
)

TICKET_STATUSES = (
    select(tickets, _STATUS.label("status"), jobs.c.error, customers.c.id.label("customer_id"))
    .join(customers)
    .outerjoin(jobs, jobs.c.ticket_pk == tickets.c.pk)
)


def find_ticket(db: Connection, ticket_id: str) -> Row[Any]:
    ticket = db.execute(TICKET_STATUSES.where(tickets.c.id == ticket_id)).first()
    if ticket is None:
        raise NotFound("No ticket has that id.")
    return ticket


def report_ticket(db: Connection, ticket_id: str) -> TicketReport:
    ticket = find_ticket(db, ticket_id)
    stated = db.execute(
        select(facts.c.id, facts.c.text, claims.c.message_id)
        .join(claims, (claims.c.slot == facts.c.slot) & claims.c.value.in_([facts.c.value, ""]))
        .where(claims.c.ticket_pk == ticket.pk, ~claims.c.ended)
        .where(facts.c.customer_pk == ticket.customer_pk)
        .where(claims.c.at.between(facts.c.since, facts.c.confirmed_at))
        .order_by(claims.c.pk)
    )
    message_ids = contributions.c.message_ids.label("solution_message_ids")
    entry = db.execute(
        select(resolutions.c.id, resolutions.c.status, message_ids)
        .join(contributions)
        .where(contributions.c.ticket_pk == ticket.pk)
    ).first()
    return TicketReport(
        id=ticket.id,
        customer_id=ticket.customer_id,
        status=ticket.status,
        error=ticket.error,
        facts=list({fact.id: TicketFact(**fact._asdict()) for fact in stated}.values()),
        resolution=entry and TicketResolution(**entry._asdict()),
    )


def count_tickets(db: Connection) -> TicketCounts:
    """Tickets still to be fetched from a helpdesk count too."""
    stage = case((tickets.c.stage == "done", "done"), else_="processing")
    past_their_job = select(stage.label("status"), func.count().label("n"))
    past_their_job = past_their_job.where(tickets.c.stage != "received").group_by(tickets.c.stage)
    with_a_job = select(_JOB_STATUS, func.count()).group_by(jobs.c.failed, jobs.c.holder)
    counts = dict.fromkeys(TicketCounts.model_fields, 0)
    # One statement sees one moment, so no ticket is missed on its way between the two.
    for status, n in db.execute(past_their_job.union_all(with_a_job)):
        counts[status] += n
    return TicketCounts(**counts)
