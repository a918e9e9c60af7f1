"""Finding a customer, and an admin's look at what is remembered of them."""

from datetime import datetime

import orjson
from sqlalchemy import Connection, func, or_, select

from memory_service.admin.schemas import Described, Page, Search
from memory_service.audit.trail import record
from memory_service.customers.identity import find_customer
from memory_service.errors import NotFound
from memory_service.facts.schemas import Fact
from memory_service.facts.service import list_facts
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import (
    contributions,
    customers,
    facts,
    resolutions,
    ticket_bodies,
    tickets,
)
from memory_service.tickets.schemas import Person, TicketStatus
from memory_service.tickets.status import TICKET_STATUSES


class CustomerQuery(Page):
    q: Search = ""
    """Part of a customer's id, or the whole id of one of their tickets."""


class CustomerCounts(Described):
    id: str
    tickets: int
    facts: int
    last_ticket_at: datetime | None


class Customers(Described):
    customers: list[CustomerCounts]
    total: int


class TicketLine(Described):
    id: str
    subject: str
    status: TicketStatus
    happened_at: datetime
    resolution_id: str | None


class CustomerView(Described):
    customer: Person
    """As their latest ticket names them."""
    facts: list[Fact]
    tickets: list[TicketLine]
    total_tickets: int


def list_customers(db: Connection, query: CustomerQuery) -> Customers:
    found = select(customers.c.pk, customers.c.id)
    if query.q:
        owner = select(tickets.c.customer_pk).filter_by(id=query.q)
        by_id = customers.c.id.icontains(query.q, autoescape=True)
        found = found.where(or_(by_id, customers.c.pk.in_(owner), customers.c.ref == query.q))
    page = found.order_by(customers.c.pk.desc()).limit(query.limit).offset(query.offset).subquery()
    own_tickets = tickets.c.customer_pk == page.c.pk
    current_facts = (facts.c.customer_pk == page.c.pk) & facts.c.until.is_(None)
    counted = select(
        page.c.id,
        select(func.count()).where(own_tickets).label("tickets"),
        select(func.count()).where(current_facts).label("facts"),
        select(func.max(tickets.c.happened_at)).where(own_tickets).label("last_ticket_at"),
    ).order_by(page.c.pk.desc())
    return Customers(
        customers=list(map(CustomerCounts.model_validate, db.execute(counted))),
        total=db.execute(select(func.count()).select_from(found.subquery())).scalar_one(),
    )


def view_customer(ledger: Ledger, customer_id: str, page: Page, actor: str) -> CustomerView:
    if not note_look(ledger, customer_id, "customer.view", actor):
        raise NotFound("Nothing is stored for that customer.")
    own = customers.c.id == customer_id
    newest_first = (tickets.c.happened_at.desc(), tickets.c.pk.desc())
    taught = select(resolutions.c.id).where(
        resolutions.c.pk == contributions.c.resolution_pk, contributions.c.ticket_pk == tickets.c.pk
    )
    lines = (
        TICKET_STATUSES.add_columns(taught.limit(1).label("resolution_id"))
        .where(own)
        .order_by(*newest_first)
        .limit(page.limit)
        .offset(page.offset)
    )
    count = select(func.count()).select_from(tickets.join(customers)).where(own)
    with ledger.snapshot() as db:
        latest = select(tickets.c.pk).join(customers).where(own).order_by(*newest_first).limit(1)
        body = db.scalar(select(ticket_bodies.c.body).filter_by(ticket_pk=db.scalar(latest)))
        return CustomerView(
            customer=orjson.loads(body)["customer"] if body else Person(id=customer_id),
            facts=list_facts(db, customer_id, history=True),
            tickets=list(map(TicketLine.model_validate, db.execute(lines))),
            total_tickets=db.execute(count).scalar_one(),
        )


def note_look(ledger: Ledger, customer_id: str, action: str, actor: str) -> bool:
    """Audit a look at the customer's data before it is shown. False if there is none."""
    with ledger.write() as db:
        customer = find_customer(db, customer_id)
        if customer:
            record(db, actor, action, customer.ref)
    return customer is not None
