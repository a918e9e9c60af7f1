"""The index on a Qdrant server. Each collection is an alias, so a rebuild swaps in at once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from qdrant_client import QdrantClient, models
from qdrant_client.common.client_exceptions import QdrantException
from qdrant_client.http.exceptions import ApiException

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


def connect(url: str, api_key: str | None) -> QdrantClient:
    # Without a port of None the client would replace an https URL's 443 with 6333.
    return QdrantClient(url=url, port=None, api_key=api_key, timeout=10, check_compatibility=False)


def open_server(client: QdrantClient, size: int, *, shards: int = 1, replicas: int = 1) -> Index:
    return Index(
        ServerCollection(client, CUSTOMER_MEMORY, size, shards, replicas),
        ServerCollection(client, GLOBAL_RESOLUTIONS, size, shards, replicas),
    )


class ServerCollection:
    """The alias `NAME` points at the collection `NAME-STAMP`."""

    def __init__(
        self, client: QdrantClient, name: str, size: int, shards: int, replicas: int
    ) -> None:
        self._client = client
        self._name = name
        self._size = size
        self._shards = shards
        self._replicas = replicas

    def search(self, query: Vector | Keywords, where: Labels, limit: int) -> Hits:
        conditions = [
            models.FieldCondition(key=label, match=models.MatchAny(any=list(values)))
            for label, values in where.items()
        ]
        with _as_outage():
            answer = self._client.query_points(
                self._name,
                _sparse(query) if isinstance(query, Keywords) else query.tolist(),
                using="keywords" if isinstance(query, Keywords) else "dense",
                query_filter=models.Filter(must=[*conditions]),
                limit=limit,
                with_payload=False,
            )
        return {int(hit.id): hit.score for hit in answer.points}

    def upsert(self, points: Sequence[Point]) -> None:
        self._upsert(self._name, points)

    def delete(self, ids: Sequence[int]) -> None:
        with _as_outage():
            _completed(self._client.delete(self._name, models.PointIdsList(points=list(ids))))

    def stamp(self) -> str | None:
        with _as_outage():
            for alias in self._client.get_aliases().aliases:
                if alias.alias_name == self._name:
                    return alias.collection_name.removeprefix(f"{self._name}-")
        return None

    def rebuild(self, batches: Iterable[Sequence[Point]], stamp: str) -> None:
        fresh = f"{self._name}-{stamp}"
        with _as_outage():
            self._create(fresh)
            for batch in batches:
                self._upsert(fresh, batch)
            changes: list[models.AliasOperations] = []
            if self.stamp():
                old = models.DeleteAlias(alias_name=self._name)
                changes.append(models.DeleteAliasOperation(delete_alias=old))
            new = models.CreateAlias(collection_name=fresh, alias_name=self._name)
            changes.append(models.CreateAliasOperation(create_alias=new))
            self._client.update_collection_aliases(changes)
            for other in self._client.get_collections().collections:
                if other.name.startswith(f"{self._name}-") and other.name != fresh:
                    self._client.delete_collection(other.name)

    def settle(self) -> None:
        """The server logs each write before it answers, and optimizes by itself."""

    def close(self) -> None:
        self._client.close()

    def _create(self, name: str) -> None:
        labels = LABELS[self._name]
        dense = models.VectorParams(
            size=self._size, distance=models.Distance.DOT, datatype=models.Datatype.FLOAT16
        )
        # Customer searches never cross tenants, so only each tenant's own graph is built.
        graphs = models.HnswConfigDiff(m=0, payload_m=16) if TENANT_LABEL in labels else None
        self._client.create_collection(
            name,
            vectors_config={"dense": dense},
            sparse_vectors_config={
                "keywords": models.SparseVectorParams(modifier=models.Modifier.IDF)
            },
            hnsw_config=graphs,
            shard_number=self._shards,
            replication_factor=self._replicas,
        )
        for label in labels:
            schema = models.KeywordIndexParams(
                type=models.KeywordIndexType.KEYWORD, is_tenant=label == TENANT_LABEL
            )
            self._client.create_payload_index(name, label, schema)

    def _upsert(self, name: str, points: Sequence[Point]) -> None:
        structs = [
            models.PointStruct(
                id=point.id,
                vector={"dense": point.vector.tolist(), "keywords": _sparse(point.keywords)},
                payload={label: list(values) for label, values in point.labels.items()},
            )
            for point in points
        ]
        with _as_outage():
            _completed(self._client.upsert(name, structs))


@contextmanager
def _as_outage() -> Iterator[None]:
    try:
        yield
    except (ApiException, QdrantException) as error:
        cause = getattr(error, "status_code", "no answer")
        raise Unavailable(f"The Qdrant server is unavailable ({cause}).", retry_after=2) from error


def _completed(result: models.UpdateResult) -> None:
    if result.status != models.UpdateStatus.COMPLETED:
        raise Unavailable("The Qdrant server did not finish a write in time.", retry_after=2)


def _sparse(keywords: Keywords) -> models.SparseVector:
    return models.SparseVector(indices=keywords.terms, values=keywords.weights)
