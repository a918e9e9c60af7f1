from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from memory_service.admin import (
    actions,
    customers,
    entries,
    events,
    export,
    overview,
    playground,
    tickets,
)
from memory_service.admin import schemas as s
from memory_service.audit.trail import verify
from memory_service.recall.schemas import ContextRequest
from memory_service.resolutions.review import Verdict
from memory_service.web.dependencies import Caller, PathId, Wired

router = APIRouter(prefix="/v1/admin", tags=["Admin"])


@router.get("/resolutions")
def list_resolutions(query: Annotated[s.EntryQuery, Query()], services: Wired) -> s.Entries:
    """Search, filter, sort and page through the global store."""
    return entries.list_entries(services.ledger, services.index, query)


@router.post("/resolutions", status_code=201)
def write_resolution(body: s.NewEntry, services: Wired, caller: Caller) -> s.EntryDetail:
    """Write an entry by hand. It is scrubbed like any other, and held if in doubt."""
    return actions.write(services, body, caller.actor)


@router.get(
    "/resolutions/export",
    response_class=StreamingResponse,
    responses={200: {"content": {kind: {} for kind in export.MEDIA_TYPES.values()}}},
)
def export_resolutions(
    query: Annotated[s.ExportQuery, Query()], services: Wired, caller: Caller
) -> StreamingResponse:
    """The matching entries as JSON Lines, or as CSV that is safe in a spreadsheet."""
    return export.export_entries(services.ledger, services.index, query, caller.actor)


@router.post("/resolutions/decisions")
def decide_resolutions(body: s.Decisions, services: Wired, caller: Caller) -> s.Decided:
    """One verdict on many entries. Those that have changed or gone are listed as refused."""
    return actions.decide_many(services, body, caller.actor)


@router.get("/resolutions/{resolution_id}")
def get_resolution(resolution_id: PathId, services: Wired) -> s.EntryDetail:
    """An entry with its source tickets and earlier wordings."""
    return entries.read_entry(services.ledger, resolution_id)


@router.put("/resolutions/{resolution_id}")
def edit_resolution(
    resolution_id: PathId, body: s.Edit, services: Wired, caller: Caller
) -> s.EntryDetail:
    """Replace the wording. It is scrubbed again, then published unless in doubt or removed."""
    return actions.edit(services, resolution_id, body, caller.actor)


@router.post("/resolutions/{resolution_id}/merge")
def merge_resolution(
    resolution_id: PathId, body: s.Merge, services: Wired, caller: Caller
) -> s.EntryDetail:
    """Move this entry's tickets and feedback into another, and answer with that one."""
    return actions.merge(services, resolution_id, body, caller.actor)


@router.post("/resolutions/{resolution_id}/{verdict}")
def decide_resolution(
    resolution_id: PathId,
    verdict: Verdict,
    services: Wired,
    caller: Caller,
    body: s.Decision | None = None,
) -> s.EntryDetail:
    """Approve, reject, retire or restore. Repeating it is harmless, and is audited too."""
    return actions.decide(services, resolution_id, verdict, body or s.Decision(), caller.actor)


@router.get("/terms")
def list_terms(services: Wired) -> s.Lessons:
    """The words that admins have taught the anonymizer."""
    return actions.list_lessons(services.ledger)


@router.post("/terms")
def teach_term(body: s.Lesson, services: Wired, caller: Caller) -> s.Rechecked:
    """Teach that a word is safe, or must always be removed, and recheck the entries with it."""
    return actions.teach(services, body, caller.actor)


@router.delete("/terms/{term}")
def forget_term(term: PathId, services: Wired, caller: Caller) -> s.Rechecked:
    """Forget a taught word. Text that was already removed doesn't come back."""
    return actions.forget(services, term, caller.actor)


@router.post("/rescan")
def rescan_store(services: Wired, caller: Caller) -> s.Rechecked:
    """Run today's privacy rules over every entry, and hold what now fails."""
    return actions.rescan_store(services, caller.actor)


@router.get("/customers")
def list_customers(
    query: Annotated[customers.CustomerQuery, Query()], services: Wired
) -> customers.Customers:
    """Customers' ids and counts, newest first."""
    with services.ledger.snapshot() as db:
        return customers.list_customers(db, query)


@router.get("/customers/{customer_id}")
def view_customer(
    customer_id: PathId, page: Annotated[s.Page, Query()], services: Wired, caller: Caller
) -> customers.CustomerView:
    """A customer's facts, past and current, and a page of their tickets. The look is audited."""
    return customers.view_customer(services.ledger, customer_id, page, caller.actor)


@router.get("/tickets/{ticket_id}")
def view_ticket(ticket_id: PathId, services: Wired, caller: Caller) -> tickets.TicketView:
    """A ticket's cleaned transcript. The look is audited."""
    return tickets.view_ticket(services.ledger, ticket_id, caller.actor)


@router.get("/failures")
def list_failures(page: Annotated[s.Page, Query()], services: Wired) -> tickets.Failures:
    """The tickets and helpdesk fetches that failed, with their reasons."""
    with services.ledger.snapshot() as db:
        return tickets.list_failures(db, page)


@router.post("/playground")
def try_context(body: ContextRequest, services: Wired, caller: Caller) -> playground.Trial:
    """The context that an agent would get, explained and timed. It counts toward no figure."""
    return playground.try_context(services, body, caller.actor)


@router.get("/overview")
def get_overview(services: Wired, days: overview.Days = 30) -> overview.Overview:
    """Daily figures, and the commonest problems that have no fix yet."""
    return overview.survey(services.ledger, services.index, days)


@router.get("/audit")
def list_events(query: Annotated[s.EventQuery, Query()], services: Wired) -> s.Events:
    """Who did what to which object, newest first."""
    with services.ledger.read() as db:
        return events.list_events(db, query)


@router.get("/audit/verify")
def verify_events(services: Wired) -> s.Verified:
    """Check the hash chain. A broken one gets 409, naming the first bad event."""
    with services.ledger.snapshot() as db:
        count, head = verify(db)
    return s.Verified(events=count, head=head)
