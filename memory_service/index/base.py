"""What the rest of the service asks of Qdrant. Points hold vectors and opaque labels, no text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from memory_service.encoder import Vector

CUSTOMER_MEMORY = "customer_memory"
GLOBAL_RESOLUTIONS = "global_resolutions"
TENANT_LABEL = "customer"
LABELS = {CUSTOMER_MEMORY: (TENANT_LABEL,), GLOBAL_RESOLUTIONS: ("status", "tags")}

Labels = Mapping[str, Sequence[str]]
"""On a point, its values for each label. In a search, the values of which it needs one."""

Hits = dict[int, float]
"""Point ids with their scores, best first."""


@dataclass(frozen=True)
class Keywords:
    """A sparse BM25 vector. Qdrant multiplies in each term's inverse document frequency."""

    terms: list[int]
    weights: list[float]


@dataclass(frozen=True)
class Point:
    id: int
    vector: Vector
    keywords: Keywords
    labels: Labels


class Collection(Protocol):
    """Every method raises `Unavailable` when the index can't be reached."""

    def search(self, query: Vector | Keywords, where: Labels, limit: int) -> Hits: ...

    def upsert(self, points: Sequence[Point]) -> None: ...

    def delete(self, ids: Sequence[int]) -> None: ...

    def stamp(self) -> str | None:
        """The stamp of the last finished rebuild, or None if the collection is missing."""

    def rebuild(self, batches: Iterable[Sequence[Point]], stamp: str) -> None:
        """Fill fresh files aside and swap them in. Searches go on meanwhile."""

    def settle(self) -> None:
        """Make the writes so far durable, and keep searches fast as the collection grows."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Index:
    customers: Collection
    resolutions: Collection
