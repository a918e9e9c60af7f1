"""The lease that makes one process the committer."""

import time
from datetime import timedelta

from sqlalchemy import Connection, delete, insert, select

from memory_service.fields import new_id, now
from memory_service.jobs.tables import leases
from memory_service.ledger.database import Ledger

_NAME = "committer"


def committer_holder(db: Connection) -> str | None:
    current = select(leases.c.holder).where(leases.c.name == _NAME, leases.c.until > now())
    holder: str | None = db.scalar(current)
    return holder


class CommitterLease:
    def __init__(self, ledger: Ledger, seconds: float) -> None:
        self._ledger = ledger
        self._seconds = seconds
        self._holder = new_id("committer")
        self._held_until = 0.0

    @property
    def held(self) -> bool:
        return time.monotonic() < self._held_until

    def renew(self, *, seize: bool = False) -> None:
        """Take or keep the lease if it is free. `seize` is for the proven owner of the index."""
        asked_at = time.monotonic()
        with self._ledger.write() as db:
            if not seize and committer_holder(db) not in (None, self._holder):
                self._held_until = 0.0
                return
            until = now() + timedelta(seconds=self._seconds)
            db.execute(delete(leases).where(leases.c.name == _NAME))
            db.execute(insert(leases).values(name=_NAME, holder=self._holder, until=until))
        self._held_until = asked_at + self._seconds

    def release(self) -> None:
        self._held_until = 0.0
        with self._ledger.write() as db:
            db.execute(delete(leases).where(leases.c.holder == self._holder))
