"""Decide whether a new problem and fix is one that the store already has."""

from sqlalchemy import Connection, select

from memory_service.index.base import Index
from memory_service.ledger.tables import resolutions
from memory_service.resolutions.points import split_vectors


def find_same(
    db: Connection, index: Index, problem: str, solution: str, vector: bytes
) -> int | None:
    """The pk of an entry, in any status, with the same problem and the same fix."""
    problem_vector, solution_vector = split_vectors(vector)
    hits = index.resolutions.search(problem_vector, {}, 10)
    close = [pk for pk, likeness in hits.items() if likeness >= 0.75]
    wanted = select(resolutions.c.pk, resolutions.c.vector).where(resolutions.c.pk.in_(close))
    for entry in db.execute(wanted):
        if split_vectors(entry.vector)[1] @ solution_vector >= 0.88:
            return int(entry.pk)
    return None
