"""Customers, their tickets, and the playground that shows what an agent is told of them."""

from typing import Annotated

import orjson
from fastapi import Form, Query, Response

from memory_service.admin.customers import CustomerQuery, list_customers, view_customer
from memory_service.admin.export import attachment
from memory_service.admin.playground import try_context
from memory_service.admin.schemas import Limit, Offset, Page, Search
from memory_service.admin.tickets import view_ticket
from memory_service.console.rendering import link
from memory_service.console.routing import console_router
from memory_service.console.visit import SignedIn
from memory_service.customers.erasure import erase_customer
from memory_service.customers.export import export_customer
from memory_service.errors import Invalid
from memory_service.facts import service as facts
from memory_service.facts.schemas import FactText
from memory_service.recall.schemas import ContextRequest
from memory_service.tickets.status import report_ticket
from memory_service.web.dependencies import PathId

router = console_router()

_TICKETS_A_PAGE = 20


class CustomerSearch(CustomerQuery):
    limit: Limit = 25


@router.get("/customers")
def customers_page(visit: SignedIn, query: Annotated[CustomerSearch, Query()]) -> Response:
    with visit.services.ledger.snapshot() as db:
        found = list_customers(db, query)
    return visit.show("customers.html", found=found, query=query)


@router.get("/customers/{customer_id}")
def customer_page(visit: SignedIn, customer_id: PathId, offset: Offset = 0) -> Response:
    page = Page(limit=_TICKETS_A_PAGE, offset=offset)
    view = view_customer(visit.services.ledger, customer_id, page, visit.actor)
    return visit.show("customer.html", view=view, page=page)


@router.get("/customers/{customer_id}/export")
def download_customer(visit: SignedIn, customer_id: PathId) -> Response:
    export = export_customer(visit.services.ledger, customer_id, visit.actor)
    document = orjson.dumps(export, option=orjson.OPT_INDENT_2 | orjson.OPT_NON_STR_KEYS)
    return Response(document, headers=attachment("customer.json"), media_type="application/json")


@router.post("/customers/{customer_id}/erase")
def erase_for_good(
    visit: SignedIn, customer_id: PathId, confirmation: Annotated[str, Form()] = ""
) -> Response:
    if confirmation.strip() != customer_id.strip():
        raise Invalid("That is not this customer's id. Nothing was erased.")
    erase_customer(visit.services.ledger, customer_id, visit.actor)
    return visit.done("The customer is erased.", to=link("customers"))


@router.post("/customers/{customer_id}/facts")
def add_customer_fact(
    visit: SignedIn, customer_id: PathId, text: Annotated[FactText, Form()]
) -> Response:
    services = visit.services
    facts.add_fact(services.ledger, services.encoder, customer_id, text, visit.actor)
    services.indexer.await_changes()
    return visit.done("The fact is added.")


@router.post("/customers/{customer_id}/facts/{fact_id}")
def correct_customer_fact(
    visit: SignedIn, customer_id: PathId, fact_id: PathId, text: Annotated[FactText, Form()]
) -> Response:
    services = visit.services
    facts.correct_fact(services.ledger, services.encoder, customer_id, fact_id, text, visit.actor)
    services.indexer.await_changes()
    return visit.done("The fact is corrected.")


@router.post("/customers/{customer_id}/facts/{fact_id}/delete")
def delete_customer_fact(visit: SignedIn, customer_id: PathId, fact_id: PathId) -> Response:
    facts.delete_fact(visit.services.ledger, customer_id, fact_id, visit.actor)
    return visit.done("The fact is deleted.")


@router.get("/tickets/{ticket_id}")
def ticket_page(visit: SignedIn, ticket_id: PathId) -> Response:
    ticket = view_ticket(visit.services.ledger, ticket_id, visit.actor)
    with visit.services.ledger.snapshot() as db:
        report = report_ticket(db, ticket_id)
    return visit.show("ticket.html", ticket=ticket, report=report)


@router.get("/playground")
def playground_page(visit: SignedIn, customer_id: Search = "") -> Response:
    blank = ContextRequest.model_construct(customer_id=customer_id, message="")
    return visit.show("playground.html", asked=blank, trial=None)


# A message is posted, which keeps it out of addresses and so out of proxies' logs.
@router.post("/playground")
def try_message(visit: SignedIn, asked: Annotated[ContextRequest, Form()]) -> Response:
    trial = try_context(visit.services, asked, visit.actor)
    return visit.show("playground.html", asked=asked, trial=trial)
