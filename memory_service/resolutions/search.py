"""Find the published resolutions that answer a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from memory_service.encoder import Encoder
from memory_service.index.base import Index
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import resolutions
from memory_service.recall.query import Query
from memory_service.resolutions.points import tag_labels


@dataclass(frozen=True)
class FoundResolution:
    id: str
    problem: str
    solution: str
    score: float
    confirmations: int
    last_seen_at: datetime
    signals: dict[str, float]


class ResolutionSearch:
    def __init__(self, ledger: Ledger, index: Index, encoder: Encoder) -> None:
        self._ledger = ledger
        self._index = index

    def search(
        self, query: Query, *, limit: int, tags: Sequence[str] | None = None
    ) -> list[FoundResolution]:
        """Published entries, best first. With `tags`, only those that have one of them."""
        where = {"status": ["published"]} | ({"tags": tag_labels(tags)} if tags else {})
        hits = self._index.resolutions.search(query.vector, where, limit)
        wanted = select(resolutions).where(resolutions.c.pk.in_(hits))
        with self._ledger.read() as db:
            rows = [row for row in db.execute(wanted) if row.status == "published"]
        found = [
            FoundResolution(
                row.id,
                row.problem,
                row.solution,
                hits[row.pk],
                row.confirmations,
                row.last_seen_at,
                {"meaning": hits[row.pk]},
            )
            for row in rows
        ]
        return sorted(found, key=lambda entry: -entry.score)

    def relevant(self, query: Query, *, tags: Sequence[str] | None = None) -> list[FoundResolution]:
        """The few entries that earn a place in a context. None when the question is off topic."""
        return [entry for entry in self.search(query, limit=3, tags=tags) if entry.score >= 0.45]
