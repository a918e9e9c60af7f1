"""Daily totals. Requests count in memory, so that none of them waits for a write."""

import threading
from collections import Counter
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, bindparam, update

from memory_service.fields import now
from memory_service.ledger.database import Ledger, upsert
from memory_service.ledger.tables import counters, resolutions


def add_counts(db: Connection, counts: Mapping[str, int]) -> None:
    rows = [{"day": now().date(), "name": name, "value": n} for name, n in counts.items() if n]
    if rows:
        row = upsert(db, counters)
        total = {"value": counters.c.value + row.excluded.value}
        db.execute(row.on_conflict_do_update(index_elements=["day", "name"], set_=total), rows)


class Tally:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._counts: Counter[str] = Counter()
        self._served: Counter[str] = Counter()

    def add(self, name: str, n: int = 1) -> None:
        with self._lock:
            self._counts[name] += n

    def served(self, resolution_ids: Iterable[str]) -> None:
        with self._lock:
            self._served.update(resolution_ids)

    def flush(self, ledger: Ledger) -> None:
        if not (self._counts or self._served):
            return
        with ledger.write() as db:
            with self._lock:
                counts, self._counts = self._counts, Counter()
                served, self._served = self._served, Counter()
            add_counts(db, counts)
            if served:
                db.execute(
                    update(resolutions)
                    .where(resolutions.c.id == bindparam("which"))
                    .values(served=resolutions.c.served + bindparam("times")),
                    [{"which": which, "times": times} for which, times in served.items()],
                )
