from typing import Annotated

from fastapi import Query, Response

from memory_service.admin.events import list_events
from memory_service.admin.schemas import EventQuery, Limit
from memory_service.audit.trail import verify
from memory_service.console.rendering import plural
from memory_service.console.routing import console_router
from memory_service.console.visit import SignedIn

router = console_router()


class TrailQuery(EventQuery):
    limit: Limit = 50


@router.get("/audit")
def audit_page(visit: SignedIn, query: Annotated[TrailQuery, Query()]) -> Response:
    with visit.services.ledger.read() as db:
        found = list_events(db, query)
    return visit.show("audit.html", found=found, query=query)


@router.post("/audit/verify")
def verify_trail(visit: SignedIn) -> Response:
    with visit.services.ledger.snapshot() as db:
        count, head = verify(db)
    return visit.done(f"The trail is intact: {plural(count, 'event')}, ending in {head}.")
