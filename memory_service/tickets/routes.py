import time

import anyio
from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool

from memory_service.errors import Conflict
from memory_service.keys.service import Principal
from memory_service.ledger.database import Ledger
from memory_service.tickets import removal
from memory_service.tickets.intake import accept_tickets, retry_tickets
from memory_service.tickets.schemas import (
    Batch,
    BatchReceipt,
    Receipt,
    Retried,
    Stats,
    Ticket,
    TicketReport,
)
from memory_service.tickets.status import count_tickets, find_ticket, report_ticket
from memory_service.web.dependencies import Caller, Deleted, PathId, Unconfined, Wired

router = APIRouter(tags=["Tickets"])

_LONGEST_WAIT_SECONDS = 120


@router.post("/v1/tickets", status_code=202)
async def post_ticket(
    ticket: Ticket, services: Wired, caller: Caller, wait: bool = False
) -> TicketReport | Receipt:
    """Learn from a finished ticket. Sending its id again replaces it.

    `wait` answers once the ticket is done or failed, or after two minutes, with its report.
    """
    [receipt] = await run_in_threadpool(submit, services.ledger, [ticket], caller, live=True)
    return await await_ticket(services.ledger, ticket.id) if wait else receipt


@router.post("/v1/tickets/batch", status_code=202)
def post_batch(batch: Batch, services: Wired, caller: Caller) -> BatchReceipt:
    """Backfill tickets, behind live ones. All are stored or, on any error, none."""
    return BatchReceipt(tickets=submit(services.ledger, batch.tickets, caller, live=False))


@router.get("/v1/tickets/{ticket_id}")
def get_ticket(ticket_id: PathId, services: Wired, caller: Caller) -> TicketReport:
    """The ticket's status, and what was learned from it."""
    report = _report(services.ledger, ticket_id)
    caller.require_customer(report.customer_id)
    return report


@router.delete("/v1/tickets/{ticket_id}")
def delete_ticket(ticket_id: PathId, services: Wired, caller: Caller) -> Deleted:
    """Remove the ticket and what came from it."""
    caller.require_customer(_report(services.ledger, ticket_id).customer_id)
    removal.delete_ticket(services.ledger, ticket_id, caller.actor)
    services.indexer.await_changes()
    return Deleted(id=ticket_id)


@router.post("/v1/tickets/{ticket_id}/retry", status_code=202)
def retry_ticket(ticket_id: PathId, services: Wired, caller: Caller) -> Receipt:
    """Queue a failed ticket again."""
    ticket = _report(services.ledger, ticket_id)
    caller.require_customer(ticket.customer_id)
    if not retry_tickets(services.ledger, ticket_id, caller.actor):
        raise Conflict(f"Only a failed ticket can be retried, and this one is {ticket.status}.")
    return Receipt(id=ticket_id, status="queued")


@router.post("/v1/admin/tickets/retry", status_code=202)
def retry_all(services: Wired, caller: Caller) -> Retried:
    """Queue every failed ticket and helpdesk fetch again."""
    return Retried(retried=retry_tickets(services.ledger, None, caller.actor))


@router.get("/v1/stats")
def get_stats(services: Wired, _caller: Unconfined) -> Stats:
    """How many tickets are in each status."""
    with services.ledger.read() as db:
        return Stats(tickets=count_tickets(db))


def submit(ledger: Ledger, batch: list[Ticket], caller: Principal, *, live: bool) -> list[Receipt]:
    for ticket in batch:
        caller.require_customer(ticket.customer.id)
    return accept_tickets(ledger, batch, live=live, trusted=caller.customer_id is None)


async def await_ticket(ledger: Ledger, ticket_id: str) -> TicketReport:
    """Poll the ledger, since another process may be the one that finishes the ticket."""
    started = time.monotonic()
    while (waited := time.monotonic() - started) < _LONGEST_WAIT_SECONDS:
        if await run_in_threadpool(_has_ended, ledger, ticket_id):
            break
        await anyio.sleep(min(0.01 + waited / 20, 0.5))
    return await run_in_threadpool(_report, ledger, ticket_id)


def _has_ended(ledger: Ledger, ticket_id: str) -> bool:
    with ledger.read() as db:
        return find_ticket(db, ticket_id).status in ("done", "failed")


def _report(ledger: Ledger, ticket_id: str) -> TicketReport:
    with ledger.snapshot() as db:
        return report_ticket(db, ticket_id)
