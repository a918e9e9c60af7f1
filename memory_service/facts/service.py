"""Reading a customer's facts, and changing one by hand in a way that reprocessing keeps."""

from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from anonymization import mask_secrets
from memory_service.audit.trail import record
from memory_service.customers.identity import ensure_customer
from memory_service.encoder import Encoder, pack
from memory_service.errors import NotFound
from memory_service.facts.derive import derive_facts
from memory_service.facts.schemas import Fact
from memory_service.facts.timeline import BY_HAND
from memory_service.fields import digest, now
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import claims, customers, facts, retractions

_SHOWN = select(*(facts.c[name] for name in Fact.model_fields)).join(customers)


def list_facts(db: Connection, customer_id: str, *, history: bool = False) -> list[Fact]:
    own = _SHOWN.where(customers.c.id == customer_id).order_by(facts.c.since, facts.c.pk.desc())
    rows = db.execute(own if history else own.where(facts.c.until.is_(None)))
    return [Fact(**row._asdict()) for row in rows]


def add_fact(ledger: Ledger, encoder: Encoder, customer_id: str, text: str, actor: str) -> Fact:
    claim = _claim(text, encoder)
    with ledger.write() as db:
        customer_pk = ensure_customer(db, customer_id)
        known = [
            fact for fact in list_facts(db, customer_id) if _plain(fact.text) == claim["value"]
        ]
        if known:
            return known[0]
        fact = _assert(db, customer_pk, BY_HAND + claim["value"], claim, now())
        record(db, actor, "fact.add", fact.id)
    return fact


def correct_fact(
    ledger: Ledger, encoder: Encoder, customer_id: str, fact_id: str, text: str, actor: str
) -> Fact:
    """Replace a current fact's text. It keeps its id, and a newer ticket still supersedes it."""
    claim = _claim(text, encoder)
    with ledger.write() as db:
        wrong = _find(db, customer_id, fact_id)
        if wrong.until is not None:
            raise NotFound("That fact is no longer current. Add a new one instead.")
        at = _retract(db, wrong)
        db.execute(update(facts).where(facts.c.pk == wrong.pk), {"value": claim["value"]})
        record(db, actor, "fact.correct", fact_id)
        return _assert(db, wrong.customer_pk, wrong.slot, claim, at)


def delete_fact(ledger: Ledger, customer_id: str, fact_id: str, actor: str) -> None:
    with ledger.write() as db:
        wrong = _find(db, customer_id, fact_id)
        _retract(db, wrong)
        derive_facts(db, wrong.customer_pk)
        record(db, actor, "fact.delete", fact_id)


def _claim(text: str, encoder: Encoder) -> dict[str, Any]:
    text = mask_secrets(text)
    return {"text": text, "value": _plain(text), "vector": pack(encoder.document(text))}


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def _find(db: Connection, customer_id: str, fact_id: str) -> Row[Any]:
    own = select(facts).join(customers).where(customers.c.id == customer_id, facts.c.id == fact_id)
    fact = db.execute(own).first()
    if fact is None:
        raise NotFound("This customer has no fact with that id.")
    return fact


def _assert(
    db: Connection, customer_pk: int, slot: str, claim: dict[str, Any], at: datetime
) -> Fact:
    row = {"customer_pk": customer_pk, "slot": slot, "ended": False, "at": at}
    db.execute(insert(claims), {**row, **claim})
    derive_facts(db, customer_pk)
    made = _SHOWN.where(facts.c.customer_pk == customer_pk, facts.c.slot == slot)
    return Fact(**db.execute(made.order_by(facts.c.since.desc())).mappings().all()[0])


def _retract(db: Connection, fact: Row[Any]) -> datetime:
    """Silence what has been said for the fact. Only a ticket after the returned time revives it."""
    until: datetime = max(now(), fact.confirmed_at) if fact.until is None else fact.confirmed_at
    same = {"customer_pk": fact.customer_pk, "slot": fact.slot, "value": fact.value}
    db.execute(delete(claims).filter_by(ticket_pk=None, **same).where(claims.c.at <= until))
    # A mention with no value confirmed the fact, and would otherwise take its place.
    hashes = {digest(fact.slot, value) for value in (fact.value, "")}
    rows = [{"customer_pk": fact.customer_pk, "claim_hash": h, "until": until} for h in hashes]
    db.execute(insert(retractions), rows)
    return until
