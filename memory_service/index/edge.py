"""The index as Qdrant Edge shards in the data folder."""

import json
import logging
import shutil
import subprocess
import sys
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, cast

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

# A plain scan of fewer points than this is as fast as a graph.
_UNOPTIMIZED_POINTS = 3000
_LEAST_FREE_BYTES = 64 * 2**20
_OPTIMIZE = (
    "import os, sys, qdrant_edge; os.nice(10);"
    " shard = qdrant_edge.EdgeShard.load(sys.argv[1]); shard.optimize(); shard.close()"
)


class _Generation(NamedTuple):
    name: str
    stamp: str
    points: int


def open_edge(folder: Path, size: int) -> Index:
    """Open the two collections. The caller must hold the data folder's lock."""
    return Index(
        EdgeCollection(folder / CUSTOMER_MEMORY, size),
        EdgeCollection(folder / GLOBAL_RESOLUTIONS, size),
    )


class EdgeCollection:
    """One shard, in the folder that `current.json` names."""

    def __init__(self, folder: Path, size: int) -> None:
        self._folder = folder
        self._size = size
        self._pointer = folder / "current.json"
        self._shard: edge.EdgeShard | None = None
        if self._pointer.exists():
            try:
                self._current = _Generation(**json.loads(self._pointer.read_bytes()))
                self._shard = edge.EdgeShard.load(str(folder / self._current.name))
            except Exception:
                log.warning("The index is damaged and will be rebuilt.")

    def search(self, query: Vector | Keywords, where: Labels, limit: int) -> Hits:
        if isinstance(query, Keywords):
            nearest = edge.Query.Nearest(_sparse(query), using="keywords")
        else:
            nearest = edge.Query.Nearest(query.tolist(), using="dense")
        wanted = _filter(*[(label, *values) for label, values in where.items()])
        try:
            hits = self._loaded().search(edge.SearchRequest(nearest, limit, filter=wanted))
        except Exception as error:
            raise _outage(error) from error
        return cast(Hits, {hit.id: hit.score for hit in hits})

    def upsert(self, points: Sequence[Point]) -> None:
        self._require_room()
        with self._open() as shard:
            shard.update(_upsert(points))

    def delete(self, ids: Sequence[int]) -> None:
        self._require_room()
        with self._open() as shard:
            shard.update(edge.UpdateOperation.delete_points(list(ids)))

    def stamp(self) -> str | None:
        return self._current.stamp if self._shard and self._pointer.exists() else None

    def rebuild(self, batches: Iterable[Sequence[Point]], stamp: str) -> None:
        with self._aside() as folder:
            fresh = self._create(folder)
            for batch in batches:
                self._require_room()
                fresh.update(_upsert(batch))
            if fresh.info().points_count >= _UNOPTIMIZED_POINTS:
                fresh.close()
                fresh = _optimized(folder)
            fresh.flush()
            self._swap_in(fresh, folder, stamp)

    def settle(self) -> None:
        with self._open() as shard:
            shard.flush()
            growth = shard.info().points_count - self._current.points
        if growth >= max(_UNOPTIMIZED_POINTS, self._current.points // 20):
            with self._aside() as folder:
                shutil.copytree(self._folder / self._current.name, folder)
                self._swap_in(_optimized(folder), folder, self._current.stamp)

    def close(self) -> None:
        shard, self._shard = self._shard, None
        if shard:
            shard.close()

    def _create(self, folder: Path) -> edge.EdgeShard:
        folder.mkdir(parents=True)
        self._require_room()
        labels = LABELS[self._folder.name]
        # Cold vectors are paged in as they are read. Cached ones fault in 32 MB at a time.
        dense = edge.EdgeVectorParams(
            self._size,
            edge.Distance.Dot,
            datatype=edge.VectorStorageDatatype.Float16,
            memory=edge.Memory.Cold,
        )
        config = edge.EdgeConfig(
            vectors={"dense": dense},
            sparse_vectors={"keywords": edge.EdgeSparseVectorParams(modifier=edge.Modifier.Idf)},
            optimizers=edge.EdgeOptimizersConfig(indexing_threshold=2000),
            # Waking a pool of threads costs more than these searches take.
            max_search_threads=1,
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

    def _require_room(self) -> None:
        # Edge writes through memory maps, where a full disk kills the process.
        if shutil.disk_usage(self._folder).free < _LEAST_FREE_BYTES:
            raise Unavailable("The index's disk is nearly full.", retry_after=10)

    @contextmanager
    def _aside(self) -> Iterator[Path]:
        """A folder for the next generation. Afterwards only the current one remains."""
        try:
            with _as_outage():
                yield self._folder / uuid.uuid4().hex
        finally:
            for folder in self._folder.glob("*/"):
                if not self._shard or folder.name != self._current.name:
                    shutil.rmtree(folder, ignore_errors=True)

    def _swap_in(self, shard: edge.EdgeShard, folder: Path, stamp: str) -> None:
        generation = _Generation(folder.name, stamp, shard.info().points_count)
        pending = self._pointer.with_suffix(".new")
        pending.write_text(json.dumps(generation._asdict()), "utf-8")
        pending.replace(self._pointer)
        self._current, self._shard = generation, shard

    @contextmanager
    def _open(self) -> Iterator[edge.EdgeShard]:
        with _as_outage():
            yield self._loaded()

    def _loaded(self) -> edge.EdgeShard:
        if shard := self._shard:
            return shard
        raise Unavailable("The index is being rebuilt from the ledger.", retry_after=2)


@contextmanager
def _as_outage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Edge raises plain Exception.
        raise _outage(error) from error


def _outage(error: Exception) -> Unavailable:
    if isinstance(error, Unavailable):
        return Unavailable(error.detail, retry_after=error.retry_after)
    return Unavailable(f"The index failed: {error}", retry_after=2)


@lru_cache(maxsize=64)
def _filter(*labels: tuple[str, ...]) -> edge.Filter:
    """Each label comes with the values of which a point needs one."""
    return edge.Filter(
        must=[edge.FieldCondition(label, match=_one_of(values)) for label, *values in labels]
    )


def _one_of(values: list[str]) -> edge.MatchValue | edge.MatchAny:
    # A search takes a fifth longer with a list of one.
    return edge.MatchValue(values[0]) if len(values) == 1 else edge.MatchAny(values)


def _optimized(folder: Path) -> edge.EdgeShard:
    """Edge keeps the interpreter lock while it optimizes, so a child process does it."""
    subprocess.run([sys.executable, "-P", "-c", _OPTIMIZE, str(folder)], check=True)
    return edge.EdgeShard.load(str(folder))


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
