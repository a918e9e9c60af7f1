"""Appending to the audit trail, and checking its chain."""

import json
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, insert, select

from memory_service.audit.tables import audit
from memory_service.errors import Conflict
from memory_service.fields import digest, new_id, now
from memory_service.ledger.state import get_state, set_state

HEAD = "audit.head"


def record(db: Connection, actor: str, action: str, object_id: str, **detail: str | int) -> None:
    """Add an event inside a write. A customer's `object_id` is their `ref`; no text goes in."""
    event = {"id": new_id("evt"), "at": now(), "actor": actor, "action": action}
    append(db, {**event, "object_id": object_id, "detail": detail})


def append(db: Connection, event: Mapping[Any, Any]) -> None:
    link = _link(get_state(db, HEAD) or "", event)
    fields = {name: value for name, value in event.items() if name != "pk"}
    db.execute(insert(audit), {**fields, "hash": link})
    # Kept apart from the trail, so that cutting off its end shows too.
    set_state(db, HEAD, link)


def verify(db: Connection) -> tuple[int, str]:
    """Return the number of events and the last hash, or raise where the chain breaks."""
    count, link, last = 0, "", -1
    oldest = select(audit).order_by(audit.c.pk).limit(5000)
    while events := db.execute(oldest.where(audit.c.pk > last)).mappings().all():
        for event in events:
            link = _link(link, event)
            if link != event["hash"]:
                raise Conflict(f"The audit trail was altered at or just before {event['id']}.")
        count, last = count + len(events), events[-1]["pk"]
    if link != (get_state(db, HEAD) or ""):
        raise Conflict("The audit trail has lost its newest events.")
    return count, link


def _link(previous: str, event: Mapping[Any, Any]) -> str:
    fields = [event[name] for name in ("id", "actor", "action", "object_id", "detail")]
    return digest(previous, event["at"].isoformat(), json.dumps(fields, sort_keys=True))
