"""Acts on a helpdesk's call, once."""

import contextlib
from collections.abc import Mapping
from datetime import timedelta
from hashlib import sha256

from pydantic import ValidationError
from sqlalchemy import Connection, delete, select

from memory_service.customers.erasure import erase_customer
from memory_service.errors import Invalid, NotFound
from memory_service.faults import describe_faults
from memory_service.fields import now
from memory_service.helpdesks.base import Event, own_id
from memory_service.helpdesks.schemas import Outcome
from memory_service.helpdesks.settings import HelpdeskSettings, Vendor
from memory_service.helpdesks.tables import deliveries
from memory_service.helpdesks.vendors import find_helpdesk, variable
from memory_service.jobs.queue import enqueue_fetch
from memory_service.jobs.tables import jobs
from memory_service.ledger.database import Ledger, upsert
from memory_service.tickets.removal import delete_ticket

DELIVERY_MEMORY = timedelta(days=30)


def verify_call(
    helpdesks: HelpdeskSettings, vendor: Vendor, headers: Mapping[str, str], body: bytes
) -> Event | None:
    helpdesk = find_helpdesk(helpdesks, vendor)
    secret = helpdesk.account.webhook_secret
    if secret is None:
        raise NotFound(f"This webhook is off until {variable(vendor, 'webhook_secret')} is set.")
    try:
        return helpdesk.read_event(headers, body, secret.get_secret_value().encode())
    except ValidationError as error:
        raise Invalid(f"The body can't be read: {describe_faults(error)}") from None


def act_on(ledger: Ledger, vendor: Vendor, event: Event) -> Outcome:
    digest = sha256(vendor.encode() + event.delivery).hexdigest() if event.delivery else None
    if digest and _seen(ledger, digest):
        return "replayed"

    # Deleting comes before the call is recorded, so the helpdesk's retry redoes a failure.
    subject, actor = own_id(vendor, event.remote_id), f"webhook:{vendor}"
    with contextlib.suppress(NotFound):
        if event.action == "erase":
            erase_customer(ledger, subject, actor)
        elif event.action in ("forget", "relearn"):
            _cancel_fetch(ledger, subject)
            delete_ticket(ledger, subject, actor)

    fetch = event.action in ("learn", "relearn")
    with ledger.write() as db:
        if digest:
            _record(db, digest)
        if fetch:
            enqueue_fetch(db, subject)
    return "queued" if fetch else "deleted"


def _cancel_fetch(ledger: Ledger, reference: str) -> None:
    """A worker that is fetching the ticket just now would bring the deleted text back."""
    with ledger.write() as db:
        db.execute(delete(jobs).where(jobs.c.reference == reference))


def _seen(ledger: Ledger, digest: str) -> bool:
    with ledger.read() as db:
        return db.scalar(select(deliveries.c.hash).where(deliveries.c.hash == digest)) is not None


def _record(db: Connection, digest: str) -> None:
    db.execute(delete(deliveries).where(deliveries.c.received_at < now() - DELIVERY_MEMORY))
    db.execute(
        upsert(db, deliveries).values(hash=digest, received_at=now()).on_conflict_do_nothing()
    )
