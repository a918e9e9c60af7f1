"""Telling the committer what the index must catch up on, in the transaction that changed it."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from sqlalchemy import Connection, insert

from memory_service.fields import now
from memory_service.index.base import LABELS
from memory_service.index.tables import index_changes
from memory_service.ledger.state import get_state, set_state

COMPACT_AT = "index.compact_at"
_LAST_REQUEST = "index.compaction_requested_at"
# Erasures that come close together share one compaction.
_COMPACTION_DELAY = timedelta(hours=6)


def note_changes(db: Connection, collection: str, points: Iterable[int]) -> None:
    rows = [{"collection": collection, "point": point, "applied": False} for point in points]
    if rows:
        db.execute(insert(index_changes), rows)


def request_compaction(db: Connection) -> None:
    set_state(db, _LAST_REQUEST, now().isoformat())
    if get_state(db, COMPACT_AT) is None:
        set_state(db, COMPACT_AT, (now() + _COMPACTION_DELAY).isoformat())


def finish_compaction(db: Connection, started: datetime) -> None:
    set_state(db, COMPACT_AT, None)
    # What was erased while it ran may have been copied first.
    if (get_state(db, _LAST_REQUEST) or "") >= started.isoformat():
        request_compaction(db)


def request_rebuild(db: Connection) -> None:
    for collection in LABELS:
        set_state(db, stamp_name(collection), None)


def stamp_name(collection: str) -> str:
    return f"index.stamp.{collection}"


def is_rebuilt(db: Connection) -> bool:
    return all(get_state(db, stamp_name(collection)) for collection in LABELS)
