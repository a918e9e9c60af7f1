"""A resolution's vectors, and its point in the index."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, select

from memory_service.encoder import Encoder, Vector, pack, unpack
from memory_service.index.base import Point
from memory_service.ledger.tables import resolutions
from memory_service.recall.keywords import document_keywords

# How much the subject line and the solution count beside the problem in a search.
_SUBJECT_SHARE = 0.4
_SOLUTION_SHARE = 0.5


class Vectors(NamedTuple):
    entry: Vector
    """What questions are compared with."""
    problem: Vector
    solution: Vector


def subject_of(report: str) -> str:
    """The first of several lines, which says the most in the fewest words and so counts twice."""
    first, _, rest = report.partition("\n")
    return first if rest else ""


def embed_resolution(problem: str, solution: str, encoder: Encoder) -> bytes:
    """An entry's `Vectors`, as the `vector` columns hold them."""
    subject = subject_of(problem)
    of_problem, of_solution = encoder.document(problem), encoder.document(solution)
    of_subject = encoder.document(subject) if subject else of_problem
    entry = of_problem + _SUBJECT_SHARE * of_subject + _SOLUTION_SHARE * of_solution
    return pack(np.concatenate([entry / np.linalg.norm(entry), of_problem, of_solution]))


def unpack_vectors(stored: bytes) -> Vectors:
    return Vectors(*unpack(stored).reshape(len(Vectors._fields), -1))


def stack_vectors(stored: Sequence[bytes]) -> Vectors:
    """Several entries' vectors, with a row for each entry in each field."""
    fields = unpack(b"".join(stored)).reshape(len(stored), len(Vectors._fields), -1)
    return Vectors(*fields.swapaxes(0, 1))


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
            vector=unpack_vectors(entry.vector).entry,
            keywords=document_keywords(
                f"{subject_of(entry.problem)}\n{entry.problem}\n{entry.solution}"
            ),
            labels={"status": [entry.status], "tags": tag_labels(entry.tags)},
        )
        for entry in db.execute(wanted.where(row.pk.in_(pks)))
    ]
