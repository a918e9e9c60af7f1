"""A resolution's vectors, and its point in the index."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np
from sqlalchemy import Connection, select

from memory_service.encoder import Encoder, Vector, pack, unpack
from memory_service.index.base import Point
from memory_service.ledger.tables import resolutions
from memory_service.recall.keywords import document_keywords


def embed_resolution(problem: str, solution: str, encoder: Encoder) -> bytes:
    """The problem's vector, then the solution's, as the `vector` columns hold them."""
    return pack(np.concatenate([encoder.document(problem), encoder.document(solution)]))


def split_vectors(stored: bytes) -> tuple[Vector, Vector]:
    problem, solution = unpack(stored).reshape(2, -1)
    return problem, solution


def tag_labels(tags: Iterable[str]) -> list[str]:
    """Tags as the index holds them: hashed, because a tag can name a customer."""
    return [hashlib.blake2b(tag.casefold().encode(), digest_size=8).hexdigest() for tag in tags]


def resolution_points(db: Connection, pks: Sequence[int]) -> list[Point]:
    """The points of the entries that still exist, in any status."""
    row = resolutions.c
    wanted = select(row.pk, row.status, row.tags, row.problem, row.solution, row.vector)
    return [
        Point(
            id=entry.pk,
            vector=split_vectors(entry.vector)[0],
            keywords=document_keywords(f"{entry.problem}\n{entry.solution}"),
            labels={"status": [entry.status], "tags": tag_labels(entry.tags)},
        )
        for entry in db.execute(wanted.where(row.pk.in_(pks)))
    ]
