"""The signals that order the candidates for a question."""

import math
from collections.abc import Sequence, Set
from datetime import datetime
from typing import NamedTuple

import numpy as np

from memory_service.encoder import Vector
from memory_service.resolutions.points import stack_vectors
from memory_service.resolutions.terms import error_codes
from memory_service.resolutions.weights import Signals

_SAME_SYMPTOM = 0.85
# Counts stop adding here, so that a popular entry can't outrank one that fits the question.
_MANY = 20
_SHORT_SOLUTION = 200
_DAYS_A_YEAR = 365
# Feedback counts as if this many neutral voices came first.
_NEUTRAL_VOICES = 2


class Entry(NamedTuple):
    """The columns of a resolution that a search reads."""

    pk: int
    id: str
    problem: str
    solution: str
    vector: bytes
    last_seen_at: datetime
    customers: int
    confirmations: int
    helped: int
    failed: int
    replies: int


def by_symptom(question: Vector, entries: Sequence[Entry]) -> list[list[float]]:
    """For each entry, its cosine to the question, the effort it took and its detail.

    Fixes for one symptom each get the best that any of them has. So what customers said of them
    decides their order, and not how they were worded.
    """
    vectors = stack_vectors([entry.vector for entry in entries])
    by_problem = vectors.problem @ question
    own = np.array(
        [
            vectors.entry @ question - by_problem,
            # Fixes that cost agents many replies are the ones that get asked for again.
            [_count(entry.replies) for entry in entries],
            [math.log1p(len(entry.solution) / _SHORT_SOLUTION) for entry in entries],
        ]
    )
    # A matrix product would wake BLAS's threads, which then spin on the other cores.
    same_symptom = np.vecdot(vectors.problem[:, None], vectors.problem) >= _SAME_SYMPTOM
    best = np.where(same_symptom, own[:, None, :], -1).max(axis=2)
    best[0] += by_problem
    rows: list[list[float]] = best.T.tolist()
    return rows


def record_signals(entry: Entry, newest: datetime) -> Signals:
    """What speaks for an entry whatever the question."""
    voices = entry.helped + entry.failed
    return {
        "confirmed": _count(entry.confirmations) ** 0.5,
        "customers": _count(max(entry.customers - 1, 0)),
        "feedback": (entry.helped - entry.failed) / (voices + _NEUTRAL_VOICES),
        "recency": 1 / (1 + (newest - entry.last_seen_at).days / _DAYS_A_YEAR),
    }


def names_error(problem: str, codes: Set[str]) -> bool:
    return bool(codes) and not codes.isdisjoint(error_codes(problem))


def _count(number: int) -> float:
    return math.log2(1 + min(number, _MANY))
