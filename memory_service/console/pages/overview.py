from typing import Annotated

from fastapi import Form, Response

from memory_service.admin.overview import Days, survey
from memory_service.admin.schemas import Offset, Page
from memory_service.admin.tickets import list_failures
from memory_service.console.rendering import plural
from memory_service.console.routing import console_router
from memory_service.console.visit import SignedIn
from memory_service.fields import Id
from memory_service.tickets.intake import retry_tickets

router = console_router()

_FAILURES_A_PAGE = 8


@router.get("")
def overview_page(visit: SignedIn, days: Days = 30, offset: Offset = 0) -> Response:
    ledger, page = visit.services.ledger, Page(limit=_FAILURES_A_PAGE, offset=offset)
    with ledger.snapshot() as db:
        failed = list_failures(db, page)
    overview = survey(ledger, visit.services.index, days)
    return visit.show("overview.html", overview=overview, failed=failed, page=page)


@router.post("/retry")
def retry(visit: SignedIn, ticket_id: Annotated[Id | None, Form()] = None) -> Response:
    retried = retry_tickets(visit.services.ledger, ticket_id, visit.actor)
    return visit.done(f"Queued {plural(retried, 'ticket')} again.")
