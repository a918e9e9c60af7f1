"""The index as Qdrant Edge shards in the data folder."""

import logging
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import qdrant_edge as edge

from memory_service.encoder import Vector
from memory_service.errors import Unavailable
from memory_service.index.base import (
    CUSTOMER_MEMORY,
    GLOBAL_RESOLUTIONS,
    LABELS,
    TENANT_LABEL,
    Hits,
    Index,
    Keywords,
    Labels,
    Point,
)

log = logging.getLogger(__name__)


def open_edge(folder: Path, size: int) -> Index:
    """Open the two collections. The caller must hold the data folder's lock."""
    return Index(
        EdgeCollection(folder / CUSTOMER_MEMORY, size),
        EdgeCollection(folder / GLOBAL_RESOLUTIONS, size),
    )


class EdgeCollection:
    """One shard. The file `current` names its folder and holds its stamp."""

    def __init__(self, folder: Path, size: int) -> None:
        self._folder = folder
        self._size = size
        self._pointer = folder / "current"
        self._shard: edge.EdgeShard | None = None
        self._stamp: str | None = None
        if self._pointer.exists():
            try:
                generation, stamp = self._pointer.read_text("utf-8").split("\n", 1)
                self._shard, self._stamp = edge.EdgeShard.load(str(folder / generation)), stamp
            except Exception:
                log.warning("The index is damaged and will be rebuilt.")

    def search(self, query: Vector | Keywords, where: Labels, limit: int) -> Hits:
        if isinstance(query, Keywords):
            nearest = edge.Query.Nearest(_sparse(query), using="keywords")
        else:
            nearest = edge.Query.Nearest(query.tolist(), using="dense")
        conditions = [
            edge.FieldCondition(label, match=edge.MatchAny(list(values)))
            for label, values in where.items()
        ]
        request = edge.SearchRequest(nearest, limit, filter=edge.Filter(must=[*conditions]))
        with self._open() as shard:
            return {int(hit.id): hit.score for hit in shard.search(request)}

    def upsert(self, points: Sequence[Point]) -> None:
        with self._open() as shard:
            shard.update(_upsert(points))

    def delete(self, ids: Sequence[int]) -> None:
        with self._open() as shard:
            shard.update(edge.UpdateOperation.delete_points(list(ids)))

    def stamp(self) -> str | None:
        return self._stamp if self._pointer.exists() else None

    def rebuild(self, batches: Iterable[Sequence[Point]], stamp: str) -> None:
        generation = self._folder / uuid.uuid4().hex
        try:
            with _as_outage():
                fresh = self._create(generation)
                for batch in batches:
                    fresh.update(_upsert(batch))
                fresh.optimize()
                fresh.flush()
                pending = self._pointer.with_suffix(".new")
                pending.write_text(f"{generation.name}\n{stamp}", "utf-8")
                pending.replace(self._pointer)
        except BaseException:
            shutil.rmtree(generation, ignore_errors=True)
            raise
        self._shard, self._stamp = fresh, stamp
        for other in self._folder.iterdir():
            if other.is_dir() and other != generation:
                shutil.rmtree(other, ignore_errors=True)

    def settle(self) -> None:
        with self._open() as shard:
            shard.optimize()
            shard.flush()

    def close(self) -> None:
        shard, self._shard = self._shard, None
        if shard:
            shard.close()

    def _create(self, folder: Path) -> edge.EdgeShard:
        folder.mkdir(parents=True)
        labels = LABELS[self._folder.name]
        dense = edge.EdgeVectorParams(
            self._size, edge.Distance.Dot, datatype=edge.VectorStorageDatatype.Float16
        )
        config = edge.EdgeConfig(
            vectors={"dense": dense},
            sparse_vectors={"keywords": edge.EdgeSparseVectorParams(modifier=edge.Modifier.Idf)},
            # A search within one customer scans their points, so a graph over all is wasted.
            hnsw_config=edge.HnswIndexConfig(
                m=0 if TENANT_LABEL in labels else 16,
                ef_construct=100,
                full_scan_threshold=2000,
                max_indexing_threads=1,
            ),
        )
        shard = edge.EdgeShard.create(str(folder), config)
        for label in labels:
            schema = edge.KeywordIndexParams(is_tenant=label == TENANT_LABEL, enable_hnsw=False)
            shard.update(edge.UpdateOperation.create_field_index(label, schema))
        return shard

    @contextmanager
    def _open(self) -> Iterator[edge.EdgeShard]:
        shard = self._shard
        if shard is None:
            raise Unavailable("The index is being rebuilt from the ledger.", retry_after=2)
        with _as_outage():
            yield shard


@contextmanager
def _as_outage() -> Iterator[None]:
    try:
        yield
    except Unavailable:
        raise
    except Exception as error:  # Edge raises plain Exception.
        raise Unavailable(f"The index failed: {error}", retry_after=2) from error


def _sparse(keywords: Keywords) -> edge.SparseVector:
    return edge.SparseVector(keywords.terms, keywords.weights)


def _upsert(points: Sequence[Point]) -> edge.UpdateOperation:
    return edge.UpdateOperation.upsert_points(
        [
            edge.Point(
                point.id,
                {"dense": point.vector.tolist(), "keywords": _sparse(point.keywords)},
                {label: list(values) for label, values in point.labels.items()},
            )
            for point in points
        ]
    )
