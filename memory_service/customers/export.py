"""Everything that the store holds on one customer."""

from typing import Any

import orjson
from sqlalchemy import select

from memory_service.audit.trail import record
from memory_service.conversations.records import customer_conversations
from memory_service.customers.identity import find_customer
from memory_service.errors import NotFound
from memory_service.facts.service import list_facts
from memory_service.hindsight.tables import bank_profiles
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import (
    contributions,
    feedback,
    resolutions,
    ticket_bodies,
    tickets,
)


def export_customer(ledger: Ledger, customer_id: str, actor: str) -> dict[str, Any]:
    with ledger.snapshot() as db:
        customer = find_customer(db, customer_id)
        if customer is None:
            raise NotFound("Nothing is stored for that customer.")
        entry_id = resolutions.c.id.label("resolution_id")
        own_tickets = (
            select(tickets.c.id, ticket_bodies.c.body)
            .outerjoin(ticket_bodies)
            .where(tickets.c.customer_pk == customer.pk)
            .order_by(tickets.c.happened_at)
        )
        given = (
            select(entry_id, tickets.c.id.label("ticket_id"))
            .add_columns(contributions.c.problem, contributions.c.solution)
            .select_from(contributions.join(resolutions).join(tickets))
            .where(contributions.c.customer_pk == customer.pk)
        )
        votes = (
            select(entry_id, feedback.c.helped, feedback.c.at)
            .join(feedback)
            .where(feedback.c.customer_pk == customer.pk)
        )
        export = {
            "customer_id": customer_id,
            "facts": [fact.model_dump() for fact in list_facts(db, customer_id, history=True)],
            "tickets": [
                orjson.loads(row.body) if row.body else {"id": row.id}
                for row in db.execute(own_tickets)
            ],
            "contributions": [row._asdict() for row in db.execute(given)],
            "conversations": [c.model_dump() for c in customer_conversations(db, customer_id)],
            "bank_profile": db.scalar(
                select(bank_profiles.c.profile).filter_by(customer_pk=customer.pk)
            ),
            "feedback": [row._asdict() for row in db.execute(votes)],
        }
    with ledger.write() as db:
        record(db, actor, "customer.export", customer.ref)
    return export
