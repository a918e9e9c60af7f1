"""Derives a customer's facts from the claims that remain."""

from collections import defaultdict
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from memory_service.facts.timeline import Claim, Span, spans
from memory_service.fields import digest, new_id
from memory_service.index.base import CUSTOMER_MEMORY
from memory_service.index.changes import note_changes
from memory_service.ledger.tables import claims, facts, retractions, tickets
from memory_service.recall.points import fact_point_id


def derive_facts(db: Connection, customer_pk: int) -> None:
    """Make the customer's rows of `facts` match their claims. A fact that stays keeps its id."""
    stored: defaultdict[tuple[str, str], list[Row[Any]]] = defaultdict(list)
    own = select(*(c for c in facts.c if c.name != "vector")).filter_by(customer_pk=customer_pk)
    for row in db.execute(own.order_by(facts.c.since, facts.c.pk)):
        stored[row.slot, row.value].append(row)

    changed = []
    for span in reversed(spans(_standing_claims(db, customer_pk))):
        first, values = span.claims[0], _columns(span)
        vector = select(claims.c.vector).where(claims.c.pk == first.pk).scalar_subquery()
        if not stored[first.slot, first.value]:
            added = insert(facts).values(id=new_id("fact"), customer_pk=customer_pk, vector=vector)
            changed.append(db.execute(added.values(values).returning(facts.c.pk)).scalar_one())
            continue
        row = stored[first.slot, first.value].pop()
        if any(getattr(row, name) != value for name, value in values.items()):
            db.execute(update(facts).where(facts.c.pk == row.pk).values(vector=vector, **values))
            changed.append(row.pk)

    for row in (row for rows in stored.values() for row in rows):
        db.execute(delete(facts).where(facts.c.pk == row.pk))
        changed.append(row.pk)
    note_changes(db, CUSTOMER_MEMORY, map(fact_point_id, changed))


def _standing_claims(db: Connection, customer_pk: int) -> list[Claim]:
    """The customer's claims, oldest first, less those of facts that were deleted."""
    own = select(retractions).filter_by(customer_pk=customer_pk).order_by(retractions.c.until)
    retracted = {row.claim_hash: row.until for row in db.execute(own)}
    ticket_id = tickets.c.id.label("ticket_id")
    rows = db.execute(
        select(*(claims.c.get(field.name, ticket_id) for field in fields(Claim)))
        .select_from(claims.outerjoin(tickets, claims.c.ticket_pk == tickets.c.pk))
        .where(claims.c.customer_pk == customer_pk)
    )

    def stands(claim: Claim) -> bool:
        until = retracted.get(digest(claim.slot, claim.value))
        return claim.ticket_id is None or until is None or claim.at > until

    # Ticket ids settle a tie, so that the order of import never does.
    return sorted(
        filter(stands, (Claim(*row) for row in rows)),
        key=lambda claim: (claim.at, claim.ticket_id is None, claim.ticket_id or "", claim.pk),
    )


def _columns(span: Span) -> dict[str, Any]:
    first = span.claims[0]
    return {
        "slot": first.slot,
        "value": first.value,
        "text": first.text,
        "ticket_id": first.ticket_id,
        "message_id": first.message_id,
        "since": first.at,
        "until": span.until,
        "confirmed_at": span.claims[-1].at,
        "confirmations": len({claim.ticket_id for claim in span.claims}),
    }
