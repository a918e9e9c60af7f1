"""Keeps the index in step with the ledger. Only the committer calls its writing methods."""

import logging
import time
from collections.abc import Callable, Iterator
from datetime import datetime

from sqlalchemy import Column, delete, func, select, update

from memory_service.fields import new_id, now
from memory_service.index.base import CUSTOMER_MEMORY, GLOBAL_RESOLUTIONS, Index, Point
from memory_service.index.changes import COMPACT_AT, finish_compaction, stamp_name
from memory_service.index.tables import index_changes
from memory_service.ledger.database import Ledger
from memory_service.ledger.lookups import Lookup
from memory_service.ledger.state import get_state, set_state
from memory_service.ledger.tables import facts, passages, resolutions
from memory_service.recall.points import customer_points, fact_point_id
from memory_service.resolutions.points import resolution_points

log = logging.getLogger(__name__)

# Edge keeps the interpreter lock during a write, so requests wait for one batch at most.
_BATCH = 32
_CHANGES_A_PASS = 512
_AWAIT_SECONDS = 2

_OLDEST_PENDING = Lookup(
    select(*index_changes.c["pk", "collection", "point"])
    .where(index_changes.c.applied.is_(False))
    .order_by(index_changes.c.pk)
    .limit(_CHANGES_A_PASS),
    tuple,
)
_POINTS = {CUSTOMER_MEMORY: customer_points, GLOBAL_RESOLUTIONS: resolution_points}
_SOURCES: dict[str, list[tuple[Column[int], Callable[[int], int]]]] = {
    CUSTOMER_MEMORY: [(passages.c.pk, int), (facts.c.pk, fact_point_id)],
    GLOBAL_RESOLUTIONS: [(resolutions.c.pk, int)],
}


class Indexer:
    def __init__(self, ledger: Ledger, index: Index) -> None:
        self._ledger = ledger
        self._collections = {
            CUSTOMER_MEMORY: index.customers,
            GLOBAL_RESOLUTIONS: index.resolutions,
        }

    def missing(self) -> list[str]:
        """The collections that are lost, or were not built from this ledger."""
        with self._ledger.read() as db:
            stamps = {name: get_state(db, stamp_name(name)) for name in self._collections}
        return [
            name
            for name, collection in self._collections.items()
            if stamps[name] is None or collection.stamp() != stamps[name]
        ]

    def await_changes(self) -> None:
        """Give the committer a moment to index what the caller has just written."""
        newest = select(func.max(index_changes.c.pk)).where(index_changes.c.applied.is_(False))
        with self._ledger.read() as db:
            awaited = newest.where(index_changes.c.pk <= (db.scalar(newest) or 0))
            deadline = time.monotonic() + _AWAIT_SECONDS
            while db.scalar(awaited) is not None and time.monotonic() < deadline:
                time.sleep(0.01)

    def repair(self) -> None:
        """Rebuild what is missing, and everything once a compaction is due."""
        with self._ledger.read() as db:
            compact_at = get_state(db, COMPACT_AT)
        if not compact_at or datetime.fromisoformat(compact_at) > now():
            self._rebuild(self.missing())
            return
        started = now()
        self._rebuild(list(self._collections))
        with self._ledger.write() as db:
            finish_compaction(db, started)

    def _rebuild(self, names: list[str]) -> None:
        for name in names:
            log.info("Building %s from the ledger.", name)
            stamp = new_id("s")
            self._collections[name].rebuild(self._everything(name), stamp)
            with self._ledger.write() as db:
                set_state(db, stamp_name(name), stamp)

    def replay(self) -> None:
        """Apply again what the last committer had not yet made durable."""
        with self._ledger.write() as db:
            db.execute(update(index_changes).where(index_changes.c.applied), {"applied": False})

    def catch_up(self) -> bool:
        """Apply every change noted so far. False if there was none."""
        applied = count = self._apply_oldest()
        while count == _CHANGES_A_PASS:
            count = self._apply_oldest()
        return applied > 0

    def _apply_oldest(self) -> int:
        with self._ledger.read() as db:
            changes = _OLDEST_PENDING.rows(db)
        if not changes:
            return 0
        for name, collection in self._collections.items():
            ids = sorted({point for _, changed, point in changes if changed == name})
            for start in range(0, len(ids), _BATCH):
                batch = ids[start : start + _BATCH]
                points = self._load(name, batch)
                if points:
                    collection.upsert(points)
                if gone := set(batch) - {point.id for point in points}:
                    collection.delete(sorted(gone))
        these = index_changes.c.pk.in_([pk for pk, _, _ in changes])
        with self._ledger.write() as db:
            db.execute(update(index_changes).where(these), {"applied": True})
        return len(changes)

    def settle(self) -> None:
        applied = index_changes.c.applied.is_(True)
        with self._ledger.read() as db:
            names = db.scalars(select(index_changes.c.collection).where(applied).distinct()).all()
        for name in names:
            self._collections[name].settle()
        if names:
            with self._ledger.write() as db:
                db.execute(delete(index_changes).where(applied))

    def _everything(self, name: str) -> Iterator[list[Point]]:
        for column, point_id in _SOURCES[name]:
            for pks in self._ledger.pages(column, _BATCH):
                if points := self._load(name, [point_id(pk) for pk in pks]):
                    yield points

    def _load(self, name: str, ids: list[int]) -> list[Point]:
        with self._ledger.read() as db:
            return _POINTS[name](db, ids)
